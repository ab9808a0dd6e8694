target_sources(crashcam_game PRIVATE event.c keys.c)
if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE filter.c motion.c record.c)
endif()
