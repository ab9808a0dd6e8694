# Part of the one library that `crashcam run` puts into a game.
if(TARGET crashcam_dxgi_hook)
  target_sources(crashcam_dxgi_hook PRIVATE ../input.c keys.c messages.c)
endif()
