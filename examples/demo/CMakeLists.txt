if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  add_executable(example_demo main.c beep.c)
  target_link_libraries(example_demo PRIVATE example_bricks GL X11 pulse-simple -pthread -lm)
endif()
