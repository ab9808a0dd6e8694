if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE format.c header.c lanes.c ring.c)
endif()
