target_sources(crashcam_game PRIVATE courier.c front.c picture_note.c)
crashcam_add_rooms(.)
