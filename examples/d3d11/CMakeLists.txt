if(WIN32)
  add_executable(example_d3d11 main.c)
  target_link_libraries(example_d3d11 PRIVATE example_bricks crashcam::crashcam d3d11 dxguid user32)
endif()
