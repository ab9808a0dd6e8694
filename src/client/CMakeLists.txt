target_sources(crashcam_game PRIVATE audio.c exception.c find_run.c input.c pixels.c privacy.c registry.c reporting.c reports.c start.c)
