if(CRASHCAM_RECORDER)
  crashcam_add_fuzzer(fuzz_skim fuzz_skim.c)
  crashcam_add_unit_test(summary_links test_links.c)
endif()
