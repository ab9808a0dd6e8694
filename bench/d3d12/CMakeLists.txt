if(NOT MINGW)
  return()
endif()

set(tests ${PROJECT_SOURCE_DIR}/tests)
add_executable(bench_d3d12 bench_d3d12.c ../measure.c ${tests}/conformance/tap.c ${tests}/windows/d3d12_rig.c)
target_include_directories(bench_d3d12 PRIVATE .. ${tests})
target_link_libraries(bench_d3d12 PRIVATE crashcam_internal -l:libwinpthread.a)
