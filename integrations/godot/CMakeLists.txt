# The extension carries a private copy of the library, as a hook does. scripts/package-godot makes the addon of it.
file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(crashcam_godot MODULE ${sources})
target_link_libraries(crashcam_godot PRIVATE crashcam_internal)
set_target_properties(crashcam_godot PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/godot>)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  target_link_options(crashcam_godot PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:-z,nodelete)
endif()
