# It reads other processes' clocks and memory from Linux, and its peer records an X screen.
find_package(X11)
if(CRASHCAM_RECORDER AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND X11_FOUND)
  add_executable(bench_recorder recorder.c ../measure.c)
  target_include_directories(bench_recorder PRIVATE ..)
  target_link_libraries(bench_recorder PRIVATE crashcam_core X11::X11)
  add_dependencies(bench_recorder crashcam_command)
endif()
