target_sources(crashcam_game PRIVATE door.c hook_stop.c outer_run.c process.c shared.c spawn.c)
if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE gpus.c watch.c window.c)
endif()
