target_sources(crashcam_game PRIVATE hook_stop.c process.c shared.c spawn.c)
if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE watch.c window.c)
endif()
