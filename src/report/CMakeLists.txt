if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE
    amend.c attachments.c document.c gist.c input.c json.c last_frame.c markup.c page.c patterns.c plain_page.c
    prune.c queue.c read.c recording.c recover.c report.c resolving.c rewrite.c skim.c snapshot.c stacks_json.c
    symbolize.c sync.c timeline.c)

  include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
  crashcam_embed(crashcam_core page_html page/page.html)
  crashcam_embed(crashcam_core page_css page/theme.css page/page.css)
  crashcam_embed(crashcam_core page_js
    page/model.js page/player.js page/marks.js page/graph.js page/summary.js page/stack.js page/place.js
    page/input.js page/main.js)
endif()
