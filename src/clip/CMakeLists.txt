if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE clip.c footage.c layout.c output.c sizes.c)
endif()
