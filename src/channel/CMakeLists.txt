target_sources(crashcam_game PRIVATE channel.c exceptions.c faults.c frames.c handler.c input.c log.c marks.c members.c
                                     outer_run.c presents.c privacy.c requests.c results.c seal.c sections.c settings.c
                                     sound.c status.c tables.c outside.c streams.c threads.c words.c)
if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE ending.c run.c)
endif()
