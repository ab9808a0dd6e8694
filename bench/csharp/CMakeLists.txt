if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

add_library(bench_csharp_peer SHARED peer.c ../measure.c)
target_include_directories(bench_csharp_peer PRIVATE ..)
target_link_libraries(bench_csharp_peer PRIVATE crashcam)
