# convert.metal comes from scripts/generate-metal. Metal is opened at run time, so this needs no SDK.
if(APPLE)
  include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  target_sources(crashcam_game PRIVATE capture.c pass.c runtime.c texture.c)
  crashcam_embed(crashcam_game metal_shader convert.metal)
endif()
