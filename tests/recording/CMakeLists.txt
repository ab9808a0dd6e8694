if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  crashcam_add_test_program(undisturbed_game undisturbed_game.c)

  if(CRASHCAM_RECORDER)
    crashcam_add_unit_test(test_coarse_sleeps test_coarse_sleeps.c)
    target_link_options(test_coarse_sleeps PRIVATE LINKER:--wrap=os_sleep_ms)
  endif()

  foreach(shim clock_shim disk_shim old_kernel)
    add_library(${shim} MODULE ${shim}.c)
    target_link_libraries(${shim} PRIVATE ${CMAKE_DL_LIBS})
    set_target_properties(${shim} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  endforeach()
endif()

if(WIN32 OR CMAKE_SYSTEM_NAME STREQUAL "Linux")
  crashcam_add_test_program(tool_window tool_window.c)
  target_link_libraries(tool_window PRIVATE $<IF:$<PLATFORM_ID:Windows>,user32,X11>)
endif()
