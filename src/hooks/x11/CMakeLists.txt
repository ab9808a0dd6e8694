# A library of its own, which `crashcam run` preloads only for --input or --hotkey.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()
crashcam_add_hook(crashcam_input_hook ../input.c entry.c events.c keyboard.c)
