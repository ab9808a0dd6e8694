target_sources(crashcam_game PRIVATE channel.c frames.c log.c members.c requests.c results.c seal.c settings.c
                                     tables.c)
