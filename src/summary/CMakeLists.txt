if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE bugs.c html.c junit.c links.c markdown.c)

  include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  crashcam_embed(crashcam_core summary_page page/summary.html)
  crashcam_embed(crashcam_core summary_css ../report/page/theme.css page/summary.css)
  crashcam_embed(crashcam_core summary_js page/filter.js)
endif()
