if(CRASHCAM_RECORDER)
  crashcam_add_unit_test(flags_values test_values.c)
endif()
