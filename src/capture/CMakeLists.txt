target_sources(crashcam_game PRIVATE canvas.c)
crashcam_add_rooms(.)
