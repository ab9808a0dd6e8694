# The camera is preloaded into games, which needs ELF. They bring the OpenGL and SDL that it calls.
find_package(OpenGL)
if(CRASHCAM_RECORDER AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND OPENGL_FOUND)
  add_library(bench_camera MODULE camera.c)
  set_target_properties(bench_camera PROPERTIES C_VISIBILITY_PRESET default)
  add_executable(bench_encode encode.c ../measure.c)
  target_include_directories(bench_encode PRIVATE ..)
  target_link_libraries(bench_encode PRIVATE crashcam_core)
endif()
