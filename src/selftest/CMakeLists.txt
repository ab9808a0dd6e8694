if(NOT CRASHCAM_RECORDER)
  return()
endif()

target_sources(crashcam_core PRIVATE checks.c demux.c game.c judge.c pixels.c runner.c scene.c testimony.c)
if(WIN32)
  target_sources(crashcam_core PRIVATE gl.c vulkan.c windows/adapter.c windows/d3d11.c windows/d3d12.c
                                       windows/system.c windows/wgl.c)
elseif(APPLE)
  target_sources(crashcam_core PRIVATE posix/system.c)
else()
  target_sources(crashcam_core PRIVATE gl.c vulkan.c posix/egl.c posix/system.c)
endif()
