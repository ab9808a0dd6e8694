# A library of its own, which `crashcam run` preloads behind the OpenGL hook, and only for --input or --hotkey.
if(NOT TARGET crashcam_gl_hook)
  return()
endif()
crashcam_add_hook(crashcam_input_hook ../input.c keymap.c real.c wayland.c wayland_events.c x11_events.c x11_server.c
                  xcb.c)
target_link_options(crashcam_input_hook PRIVATE LINKER:-Bsymbolic-functions)
# dlsym must end in a jump in every kind of build, and it runs before any sanitizer is ready.
set_source_files_properties(real.c PROPERTIES COMPILE_OPTIONS "-O2;-foptimize-sibling-calls;-fno-sanitize=all")
