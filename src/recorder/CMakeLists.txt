if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE background.c canvas.c cause.c consent_copy.c cutter.c dumps.c encoder_watchdog.c
                                       events.c fault_watch.c footage.c hang.c intake.c on_report.c ping.c player_input.c
                                       processes.c recorder.c sender.c state.c mixer.c writer.c)
endif()
