target_sources(crashcam_game PRIVATE convert.c kernels.c portable.c reference.c submit.c taps.c tone.c)
target_compile_definitions(crashcam_game PRIVATE PIXELS_WITHOUT_AVX2)
