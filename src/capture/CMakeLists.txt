target_sources(crashcam_game PRIVATE courier.c front.c)
crashcam_add_rooms(.)
