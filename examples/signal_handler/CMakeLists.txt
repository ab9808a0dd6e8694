if(UNIX)
  add_executable(example_signal_handler main.c)
  target_link_libraries(example_signal_handler PRIVATE crashcam::crashcam)
endif()
