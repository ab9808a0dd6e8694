crashcam_add_unit_test(test_dsn test_dsn.c)
crashcam_add_fuzzer(fuzz_dsn fuzz_dsn.c)
crashcam_add_unit_test(test_delivery test_delivery.c)
crashcam_add_fuzzer(fuzz_delivery fuzz_delivery.c)
target_compile_definitions(test_delivery PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")

if(CRASHCAM_RECORDER)
  crashcam_add_unit_test(test_rate_limits test_rate_limits.c)
  crashcam_add_fuzzer(fuzz_rate_limits fuzz_rate_limits.c)
  target_compile_definitions(test_rate_limits PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
endif()

if(CRASHCAM_RECORDER AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
  include(${PROJECT_SOURCE_DIR}/cmake/Faults.cmake)
  crashcam_add_fault_test(test_sending_faults test_sending_faults.c)
endif()

crashcam_add_unit_test(test_reports_structs test_reports_structs.c)
crashcam_add_test_program(reports_tool reports_tool.c)
