target_sources(crashcam_game PRIVATE canvas.c follow.c notes.c present.c privacy.c sink.c slots.c)
