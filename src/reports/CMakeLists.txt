target_sources(crashcam_game PRIVATE delivery.c summary.c)
