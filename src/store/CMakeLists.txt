target_sources(crashcam_game PRIVATE consent.c date.c delivery.c dsn.c folders.c id.c paths.c privacy_file.c
                                     report_facts.c snapshot.c)
