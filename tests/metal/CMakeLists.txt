# The macOS code that is not bound to macOS, run on Linux: the Metal capture over a fake, and two system files.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING OR CRASHCAM_FUZZ)
  return()
endif()
include(${PROJECT_SOURCE_DIR}/cmake/Conformance.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
enable_language(CXX)

set(capture ${PROJECT_SOURCE_DIR}/src/capture/metal)
add_library(fake_metal STATIC ${capture}/capture.c ${capture}/pass.c ${capture}/texture.c
                              fake.c fake_messages.c shader.cpp)
crashcam_embed(fake_metal metal_shader ${capture}/convert.metal)
target_include_directories(fake_metal PRIVATE .. shim)
target_link_libraries(fake_metal PUBLIC crashcam_internal)
# The shader indexes past an array of one word, as Metal allows.
set_source_files_properties(shader.cpp PROPERTIES COMPILE_OPTIONS
                            "-O2;-Wno-attributes;-Wno-unknown-pragmas;-fno-sanitize=bounds")

crashcam_add_conformance_test(conformance_metal conformance.c)
crashcam_add_conformance_test(metal_capture_threads test_capture.c)
target_link_libraries(conformance_metal PRIVATE fake_metal)
target_link_libraries(metal_capture_threads PRIVATE fake_metal)

# These two take the place of Linux's. The flag is Apple's, so what it withholds is not tested.
set(macos ${PROJECT_SOURCE_DIR}/src/os/macos)
crashcam_add_unit_test(macos_system test_system.c ${macos}/shared.c ${macos}/spawn.c)
target_compile_definitions(macos_system PRIVATE POSIX_SPAWN_CLOEXEC_DEFAULT=0)

add_test(NAME metal_shader_is_current COMMAND ${PROJECT_SOURCE_DIR}/scripts/generate-metal --check)
