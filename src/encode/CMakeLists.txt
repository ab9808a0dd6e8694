if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE aac.c av.c budget.c codec.c jpeg.c jpeg_pixels.c keyframes.c picture.c sound.c
                                       sound_clock.c steering.c still.c table.c video.c)
endif()
