if(NOT CRASHCAM_RECORDER)
  return()
endif()

crashcam_add_unit_test(stacks_title test_title.c)
crashcam_add_fuzzer(fuzz_stacks_json fuzz_stacks_json.c)
set(parsers ${PROJECT_SOURCE_DIR}/src/stacks/windows)
crashcam_add_fuzzer(fuzz_windows_files fuzz_windows_files.c ${parsers}/coff.c ${parsers}/pdb.c ${parsers}/pe.c)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  crashcam_add_fuzzer(fuzz_address_space fuzz_address_space.c)
  crashcam_add_test_program(stacks_tool stacks_tool.c)
  target_link_libraries(stacks_tool PRIVATE report_scene)
  # The tests compile it for themselves, in several ways. This one is for the linters and the warnings.
  crashcam_add_test_program(stacks_victim victim.c)
endif()
