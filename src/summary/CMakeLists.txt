if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE bugs.c html.c junit.c links.c markdown.c)
  # av_bprintf is C99's printf, but FFmpeg's headers would have MinGW check it as msvcrt's. Its own build does this too.
  if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    set_property(SOURCE html.c junit.c markdown.c TARGET_DIRECTORY crashcam_core
                 APPEND PROPERTY COMPILE_DEFINITIONS __printf__=__gnu_printf__)
  endif()

  include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  crashcam_embed(crashcam_core summary_page page/summary.html)
  crashcam_embed(crashcam_core summary_css ../report/page/theme.css page/summary.css)
  crashcam_embed(crashcam_core summary_js page/filter.js)
endif()
