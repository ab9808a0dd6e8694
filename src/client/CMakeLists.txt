target_sources(crashcam_game PRIVATE audio.c registry.c reporting.c reports.c start.c)
