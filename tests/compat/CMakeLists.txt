# The tests compile it for themselves, against each version. This is for the warnings and the linters.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(public_game OBJECT public_game.c)
  target_link_libraries(public_game PRIVATE crashcam::crashcam)
endif()
