# The game's side. Rooms add their files to crashcam_game; the three libraries are made from its objects.

find_package(Threads REQUIRED)
set(crashcam_system_libraries Threads::Threads ${CMAKE_DL_LIBS})
if(WIN32)
  set(crashcam_system_libraries advapi32 bcrypt)
elseif(NOT APPLE)
  list(APPEND crashcam_system_libraries m)
endif()
set(crashcam_public_headers $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                            $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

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
    COMMAND ${CMAKE_LINKER} -r -o ${merged} $<TARGET_OBJECTS:crashcam_game>
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${merged}
    DEPENDS crashcam_game $<TARGET_OBJECTS:crashcam_game> COMMAND_EXPAND_LISTS VERBATIM)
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
