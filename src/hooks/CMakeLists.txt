if(CRASHCAM_HOOKS)
  crashcam_add_rooms(.)
endif()
