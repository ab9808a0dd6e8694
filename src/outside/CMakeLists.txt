if(NOT CRASHCAM_RECORDER)
  return()
endif()

target_sources(crashcam_core PRIVATE choice.c helpers.c window.c)
if(WIN32)
  target_sources(crashcam_core PRIVATE windows/kin.c windows/sound.c windows/viewer.c)
  target_link_libraries(crashcam_core PUBLIC gdi32.lib)
elseif(APPLE)
  target_sources(crashcam_core PRIVATE none/outside.c)
else()
  target_sources(crashcam_core PRIVATE linux/drawn.c linux/kin.c linux/pulse.c linux/sound.c linux/viewer.c
                                       linux/x11.c linux/x11_windows.c)
endif()
