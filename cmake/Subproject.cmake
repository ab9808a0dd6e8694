# Inside a game's build, under FetchContent or add_subdirectory.

# The game builds only the library that it links.
set_target_properties(crashcam_game crashcam_internal PROPERTIES EXCLUDE_FROM_ALL ON)
if(NOT CRASHCAM_INSTALL)
  set_target_properties(crashcam crashcam_static PROPERTIES EXCLUDE_FROM_ALL ON)
  if(CRASHCAM_RECORDER)
    crashcam_install(TARGETS crashcam_command)
  endif()
endif()

set_property(GLOBAL PROPERTY CRASHCAM_SOURCE ${PROJECT_SOURCE_DIR})
set_property(GLOBAL PROPERTY CRASHCAM_RECORDER_BUILD ${PROJECT_BINARY_DIR}/recorder)
include(${CMAKE_CURRENT_LIST_DIR}/crashcam-game.cmake)
