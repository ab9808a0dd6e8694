if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE blame.c cutter.c errands.c family.c footage.c hang.c intake.c ledger.c recorder.c
                                       timeline.c writer.c)
endif()
