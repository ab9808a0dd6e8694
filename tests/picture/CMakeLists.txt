if(NOT CRASHCAM_RECORDER)
  return()
endif()

crashcam_add_unit_test(picture_rate test_rate.c)
crashcam_add_unit_test(picture_repeats test_repeats.c)
target_link_libraries(picture_repeats PRIVATE storage_rig)
crashcam_add_fuzzer(fuzz_jpeg fuzz_jpeg.c)

crashcam_add_test_program(still_game still_game.c)
target_link_libraries(still_game PRIVATE test_game)
