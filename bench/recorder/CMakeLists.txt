# It reads other processes' clocks and memory from Linux, and its peer records an X screen.
find_package(X11)
if(CRASHCAM_RECORDER AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND X11_FOUND)
  add_executable(bench_recorder main.c cost.c disk.c faults.c frame_rate.c input.c rig.c ../measure.c)
  target_include_directories(bench_recorder PRIVATE ..)
  target_link_libraries(bench_recorder PRIVATE crashcam_core X11::X11)
  target_compile_definitions(bench_recorder PRIVATE CRASHCAM_COMMAND="$<TARGET_FILE:crashcam_command>")
  add_dependencies(bench_recorder crashcam_command crashcam_gl_hook)
endif()
