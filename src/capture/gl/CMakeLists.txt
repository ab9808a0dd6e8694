include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)

target_sources(crashcam_game PRIVATE api.c capture.c compute.c draws.c input.c names.c program.c readback.c source.c
                                     state.c)
crashcam_embed(crashcam_game gl_compute_shader ../colour_maths.h convert.comp ../compute.glsl)
crashcam_embed(crashcam_game gl_fit_shader ../colour_maths.h fit.frag)
crashcam_embed(crashcam_game gl_pack_shader pack.frag)
