target_sources(crashcam_game PRIVATE base.c files.c limits.c mapping.c spawning.c threads.c)
if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE child.c readers.c recorder.c socket.c)
endif()
