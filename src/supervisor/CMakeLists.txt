target_sources(crashcam_game PRIVATE locate.c offline_privacy.c supervisor.c)
