target_sources(crashcam_game PRIVATE front.c)
crashcam_add_rooms(.)
