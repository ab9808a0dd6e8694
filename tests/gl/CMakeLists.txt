if(MSVC OR APPLE)
  return()
endif()
include(${PROJECT_SOURCE_DIR}/cmake/Conformance.cmake)

add_library(test_gl STATIC awkward.c snapshot.c)
target_include_directories(test_gl PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_gl PUBLIC crashcam_internal)

if(WIN32)
  crashcam_add_conformance_program(conformance_gl gl_backend.c headless_wgl.c)
  target_link_libraries(conformance_gl PRIVATE test_gl opengl32)
  return()
endif()

crashcam_add_conformance_program(conformance_gl gl_backend.c headless_egl.c)
target_link_libraries(conformance_gl PRIVATE test_gl EGL)
crashcam_add_conformance_test(test_gl_capture test_capture.c headless_egl.c)
target_link_libraries(test_gl_capture PRIVATE test_gl EGL)
crashcam_add_conformance_test(test_gl_names test_names.c headless_egl.c)
target_link_libraries(test_gl_names PRIVATE test_gl EGL)
set_tests_properties(test_gl_capture test_gl_names PROPERTIES ENVIRONMENT LIBGL_ALWAYS_SOFTWARE=1)
# Both again on the route of a context that has no compute shaders.
foreach(test test_gl_capture test_gl_names)
  add_test(NAME ${test}_by_draws COMMAND ${test})
  set_tests_properties(${test}_by_draws PROPERTIES
                       ENVIRONMENT "LIBGL_ALWAYS_SOFTWARE=1;MESA_EXTENSION_OVERRIDE=-GL_ARB_compute_shader")
endforeach()

# The one game, built to reach GL in each way: by dlopen, by linking, and linked inside a plug-in.
set(game_sources gl_game.c screen_egl.c screen_glx.c)
crashcam_add_test_program(gl_game ${game_sources})
target_link_libraries(gl_game PRIVATE test_game test_gl X11)

add_library(gl_game_linked_objects OBJECT ${game_sources})
target_compile_definitions(gl_game_linked_objects PRIVATE LINKED_WITH_GL)
target_link_libraries(gl_game_linked_objects PUBLIC test_game test_gl X11 GL EGL)
crashcam_add_test_program(gl_game_linked)
target_link_libraries(gl_game_linked PRIVATE gl_game_linked_objects)
add_library(gl_game_plugin MODULE)
target_link_libraries(gl_game_plugin PRIVATE gl_game_linked_objects)
crashcam_add_test_program(gl_plugin_host plugin_host.c)

add_library(gl_overlay MODULE overlay.c)
# Its dlsym runs before any sanitizer is ready.
target_compile_options(gl_overlay PRIVATE -fno-sanitize=all)
add_library(gl_allocation_spy MODULE allocation_spy.c)
add_library(gl_driver_spy MODULE driver_spy.c)
set_target_properties(gl_game_plugin gl_overlay gl_allocation_spy gl_driver_spy PROPERTIES
                      PREFIX "" LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/tests/bin>)
