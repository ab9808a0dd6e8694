# A game for any graphics API links test_game.
add_library(test_game STATIC game.c actions.c)
target_include_directories(test_game PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_game PUBLIC $<TARGET_NAME_IF_EXISTS:crashcam_core> crashcam_internal)

crashcam_add_test_program(pixels_game pixels_game.c)
target_link_libraries(pixels_game PRIVATE test_game)
