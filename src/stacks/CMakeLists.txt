if(NOT CRASHCAM_RECORDER)
  return()
endif()

target_sources(crashcam_core PRIVATE dump.c own_code.c stacks.c title.c)
# Each system's folder defines backend.h and symbols.h.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_subdirectory(linux)
elseif(WIN32 AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/windows/CMakeLists.txt)
  add_subdirectory(windows)
else()
  target_sources(crashcam_core PRIVATE none/backend.c)
endif()
