target_sources(crashcam_game PRIVATE channel.c dsn.c frames.c members.c places.c requests.c seal.c settings.c
                                     tables.c)
