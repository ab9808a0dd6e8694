target_sources(crashcam_game PRIVATE date.c delivery.c dsn.c folders.c id.c paths.c snapshot.c summary.c)
