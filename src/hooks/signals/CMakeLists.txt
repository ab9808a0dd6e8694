# Part of the library that `crashcam run` preloads, so that a game has one to load and a launcher one to keep.
if(NOT TARGET crashcam_gl_hook)
  return()
endif()
set(sources actions.c leaving.c next.c start.c threads.c)
target_sources(crashcam_gl_hook PRIVATE ${sources})
# They end in jumps, so that no stack shows them; and a sanitizer calls them before it is ready.
set_source_files_properties(${sources} TARGET_DIRECTORY crashcam_gl_hook PROPERTIES
                            COMPILE_OPTIONS "-O2;-foptimize-sibling-calls;-fno-sanitize=all;-fno-plt")
