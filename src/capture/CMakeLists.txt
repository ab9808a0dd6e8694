crashcam_add_rooms(.)
