find_library(CRASHCAM_LIBYUV yuv)
if(NOT CRASHCAM_LIBYUV OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(STATUS "The pixels benchmark needs Linux and libyuv: not built")
  return()
endif()

add_executable(bench_pixels pixels.c plain_read.c ../measure.c ${PROJECT_SOURCE_DIR}/tests/conformance/tap.c)
target_include_directories(bench_pixels PRIVATE .. ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench_pixels PRIVATE crashcam_internal ${CRASHCAM_LIBYUV})
