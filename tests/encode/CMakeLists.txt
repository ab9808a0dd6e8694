if(NOT CRASHCAM_RECORDER)
  return()
endif()

crashcam_add_unit_test(test_sound_clock test_sound_clock.c)
crashcam_add_unit_test(test_sound test_sound.c)
crashcam_add_unit_test(test_video test_video.c footage.c)
crashcam_add_fuzzer(fuzz_keyframes fuzz_keyframes.c)

# The stand-in takes the place of libavcodec's functions, which needs ELF.
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  crashcam_add_unit_test(test_video_faults test_video_faults.c footage.c stand_in.c)
  add_library(encoder_stand_in MODULE stand_in.c)
  target_link_libraries(encoder_stand_in PRIVATE PkgConfig::crashcam_ffmpeg ${CMAKE_DL_LIBS})
  set_target_properties(encoder_stand_in PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin
                                                    C_VISIBILITY_PRESET default)
endif()
