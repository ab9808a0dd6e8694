target_sources(crashcam_game PRIVATE delivery.c reports.c summary.c)
