if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE flags.c)
endif()
