if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE clip.c excerpt.c layout.c output.c sizes.c)
endif()
