if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE annexb.c avcc.c boxes.c moov.c mp4.c runs.c)
endif()
