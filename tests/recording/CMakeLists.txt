if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  crashcam_add_test_program(undisturbed_game undisturbed_game.c)

  foreach(shim disk_shim old_kernel)
    add_library(${shim} MODULE ${shim}.c)
    target_link_libraries(${shim} PRIVATE ${CMAKE_DL_LIBS})
    set_target_properties(${shim} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
  endforeach()
endif()
