# It asks Linux how many bytes were written.
if(CRASHCAM_RECORDER AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_executable(bench_cut cut.c ../measure.c)
  target_include_directories(bench_cut PRIVATE ..)
  target_link_libraries(bench_cut PRIVATE crashcam_core)
endif()
