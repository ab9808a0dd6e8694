# The game's side. Rooms add their files to crashcam_game; the three libraries are made from its objects.

# As flags and file names, because a bare name such as `m` could be one of the game's targets.
if(WIN32)
  set(crashcam_system_libraries advapi32.lib bcrypt.lib)
elseif(APPLE)
  set(crashcam_system_libraries "")
else()
  set(crashcam_system_libraries -pthread -ldl -lm)
endif()
set(crashcam_public_headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

add_library(crashcam_game OBJECT)
target_include_directories(crashcam_game PRIVATE include src)
# A DLL's exports come from a list, so that the same objects serve the static library and the hooks.
target_compile_definitions(crashcam_game PRIVATE CRASHCAM_STATIC)

# Every function, for the recorder, the hooks and the tests.
add_library(crashcam_internal STATIC $<TARGET_OBJECTS:crashcam_game>)
target_include_directories(crashcam_internal PUBLIC include src)
target_compile_definitions(crashcam_internal PUBLIC CRASHCAM_STATIC)
target_link_libraries(crashcam_internal PUBLIC ${crashcam_system_libraries})

add_library(crashcam SHARED $<TARGET_OBJECTS:crashcam_game>)
add_library(crashcam::crashcam ALIAS crashcam)
target_include_directories(crashcam PUBLIC ${crashcam_public_headers})
target_link_libraries(crashcam PRIVATE ${crashcam_system_libraries})
# The interface only ever grows, so the ABI version stays 0.
set_target_properties(crashcam PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Never unloaded: its fork and exit handlers, and a signal handler that calls it, must stay valid.
  target_link_options(crashcam PRIVATE LINKER:--gc-sections LINKER:-z,nodelete)
  # One object whose internal names are local, so that none can collide with the game's.
  set(merged ${PROJECT_BINARY_DIR}/crashcam.o)
  add_custom_command(OUTPUT ${merged}
    COMMAND ${CMAKE_COMMAND} -DLINKER=${CMAKE_LINKER} -DOBJCOPY=${CMAKE_OBJCOPY} -DOUTPUT=${merged}
            "-DOBJECTS=$<TARGET_OBJECTS:crashcam_game>" -P ${CMAKE_CURRENT_LIST_DIR}/Merge.cmake
    DEPENDS crashcam_game $<TARGET_OBJECTS:crashcam_game> ${CMAKE_CURRENT_LIST_DIR}/Merge.cmake VERBATIM)
  # The merge needs machine code.
  target_compile_options(crashcam_game PRIVATE -fno-lto)
  add_library(crashcam_static STATIC ${merged})
  set_target_properties(crashcam_static PROPERTIES LINKER_LANGUAGE C)
else()
  add_library(crashcam_static STATIC $<TARGET_OBJECTS:crashcam_game>)
endif()
add_library(crashcam::static ALIAS crashcam_static)
target_include_directories(crashcam_static PUBLIC ${crashcam_public_headers})
target_compile_definitions(crashcam_static INTERFACE CRASHCAM_STATIC)
target_link_libraries(crashcam_static PUBLIC ${crashcam_system_libraries})
set_target_properties(crashcam_static PROPERTIES EXPORT_NAME static)
if(NOT WIN32)
  set_target_properties(crashcam_static PROPERTIES OUTPUT_NAME crashcam)
endif()
