if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE checksum.c format.c header.c lanes.c ring.c)
endif()
