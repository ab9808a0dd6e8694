if(WIN32)
  target_sources(crashcam_game PRIVATE capture.c draw.c)
endif()
