target_sources(crashcam_game PRIVATE process.c)
