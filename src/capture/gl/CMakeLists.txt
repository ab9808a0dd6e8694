include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

target_sources(crashcam_game PRIVATE api.c capture.c convert.c names.c readback.c source.c state.c)
crashcam_embed(crashcam_game gl_fit_shader ../colour_maths.h fit.frag)
crashcam_embed(crashcam_game gl_pack_shader pack.frag)
