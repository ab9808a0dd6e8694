if(NOT CRASHCAM_RECORDER)
  return()
endif()

add_library(report_scene STATIC scene.c)
target_link_libraries(report_scene PUBLIC storage_rig)

foreach(name amend attachments cause date header recover report retention snapshot)
  crashcam_add_unit_test(report_${name} test_${name}.c)
  target_link_libraries(report_${name} PRIVATE report_scene)
endforeach()
target_compile_definitions(report_snapshot PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  crashcam_add_unit_test(report_small_disk test_small_disk.c)
  target_link_libraries(report_small_disk PRIVATE report_scene)
endif()

crashcam_add_fuzzer(fuzz_date fuzz_date.c)
crashcam_add_fuzzer(fuzz_patterns fuzz_patterns.c)
crashcam_add_fuzzer(fuzz_recording_header fuzz_recording_header.c)
target_link_libraries(fuzz_recording_header PRIVATE report_scene)
