if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE aac.c av.c codec.c keyframes.c picture.c sound.c sound_clock.c table.c video.c)
endif()
