target_sources(crashcam_game PRIVATE process.c shared.c spawn.c)
if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE watch.c)
endif()
