if(NOT CRASHCAM_RECORDER)
  return()
endif()

crashcam_add_unit_test(test_judge test_judge.c)
crashcam_add_fuzzer(fuzz_selftest fuzz_selftest.c)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  add_library(faulty_driver MODULE faulty_driver.c)
  set_target_properties(faulty_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
endif()
