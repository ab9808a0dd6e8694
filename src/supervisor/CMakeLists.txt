target_sources(crashcam_game PRIVATE directories.c locate.c offline_privacy.c supervisor.c)
