target_sources(crashcam_game PRIVATE base.c files.c threads.c)
