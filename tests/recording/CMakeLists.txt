if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  crashcam_add_test_program(undisturbed_game undisturbed_game.c)

  add_library(disk_shim MODULE disk_shim.c)
  target_link_libraries(disk_shim PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(disk_shim PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endif()
