# Turns files into a C array in the build tree, with nothing but CMake, so it works in any cross build.
#
#   crashcam_embed(crashcam_game gl_shader ../colour_maths.h convert.frag)
#
# lets every source of the target `#include "embedded/gl_shader.h"`, which defines the files' bytes, joined in
# order and followed by a terminator:
#
#   static const unsigned char gl_shader[];   /* aligned to 4; sizeof gl_shader - 1 bytes of content */
#
# Names are unique across the project. A file may be the output of a custom command in the calling folder.

if(CMAKE_SCRIPT_MODE_FILE)
  string(REPLACE "|" ";" inputs "${INPUTS}")
  set(bytes "")
  foreach(input IN LISTS inputs)
    file(READ "${input}" digits HEX)
    string(APPEND bytes "${digits}")
  endforeach()
  string(REPEAT "[0-9a-f]" 32 line)
  string(REGEX REPLACE "(${line})" "\\1\n" bytes "${bytes}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${bytes}")
  file(WRITE "${OUTPUT}" "/* Made by Embed.cmake. */\n#pragma once\n"
                         "_Alignas(4) static const unsigned char ${NAME}[] = {\n${bytes}0};\n")
  return()
endif()

include_guard(GLOBAL)

function(crashcam_embed target name)
  set(inputs "")
  foreach(input IN LISTS ARGN)
    get_filename_component(input "${input}" ABSOLUTE)
    list(APPEND inputs "${input}")
  endforeach()
  list(JOIN inputs "|" joined)
  set(header "${PROJECT_BINARY_DIR}/generated/embedded/${name}.h")
  add_custom_command(OUTPUT "${header}"
    COMMAND "${CMAKE_COMMAND}" "-DNAME=${name}" "-DINPUTS=${joined}" "-DOUTPUT=${header}"
            -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS ${inputs} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}" COMMENT "Embedding ${name}" VERBATIM)
  # A custom command is seen only by targets of its own folder, and `target` is often made in another.
  add_custom_target(crashcam_embed_${name} DEPENDS "${header}")
  add_dependencies(${target} crashcam_embed_${name})
  target_include_directories(${target} PRIVATE "${PROJECT_BINARY_DIR}/generated")
endfunction()
