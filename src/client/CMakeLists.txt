target_sources(crashcam_game PRIVATE audio.c deputy.c follow.c locate.c owner.c present.c privacy.c registry.c
                                     reporting.c start.c trouble.c)
