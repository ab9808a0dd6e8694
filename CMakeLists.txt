cmake_minimum_required(VERSION 3.21)

file(STRINGS include/crashcam.h crashcam_version REGEX "^#define CRASHCAM_VERSION \"")
string(REGEX MATCH "[0-9.]+" crashcam_version "${crashcam_version}")
project(crashcam VERSION ${crashcam_version} LANGUAGES C
        DESCRIPTION "Keeps the last seconds of gameplay and delivers an MP4 with the crash report")

# Inside another project only the library is built, which needs nothing but a C compiler.
option(CRASHCAM_RECORDER "Build the crashcam command (needs libavcodec, cJSON and libcurl)" ${PROJECT_IS_TOP_LEVEL})
option(CRASHCAM_HOOKS "Build the hooks of `crashcam run`" ${CRASHCAM_RECORDER})
option(CRASHCAM_EXAMPLES "Build the examples" OFF)
option(CRASHCAM_TESTS "Build the tests" OFF)
option(CRASHCAM_BENCH "Build the benchmarks" OFF)
option(CRASHCAM_FUZZ "Link the fuzz targets with libFuzzer (needs Clang)" OFF)
option(CRASHCAM_WERROR "Treat warnings as errors" OFF)
set(CRASHCAM_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()

include(GNUInstallDirs)
include(cmake/Targets.cmake)
include(cmake/Library.cmake)
if(WIN32)
  include(cmake/Windows.cmake)
endif()
if(CRASHCAM_RECORDER)
  include(cmake/Recorder.cmake)
endif()

crashcam_add_rooms(src)
if(CRASHCAM_EXAMPLES OR CRASHCAM_TESTS)
  crashcam_add_rooms(examples)
endif()
if(CRASHCAM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CRASHCAM_BENCH)
  crashcam_add_rooms(bench)
endif()

include(cmake/Install.cmake)
