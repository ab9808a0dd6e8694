add_executable(example_pixels main.c)
target_link_libraries(example_pixels PRIVATE example_bricks crashcam::crashcam)
