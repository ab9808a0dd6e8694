if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()
include(CheckSymbolExists)
set(CMAKE_REQUIRED_DEFINITIONS -D_GNU_SOURCE)
set(CMAKE_REQUIRED_LIBRARIES ${CMAKE_DL_LIBS})
check_symbol_exists(dlvsym dlfcn.h CRASHCAM_HAS_DLVSYM)
if(NOT CRASHCAM_HAS_DLVSYM)
  message(WARNING "The OpenGL hook needs dlvsym, which this C library lacks: `crashcam run` will not capture OpenGL")
  return()
endif()

crashcam_add_hook(crashcam_gl_hook ../join.c contexts.c dlsym.c egl.c glx.c imports.c routes.c)
# Our own references must not be taken over by a library that is preloaded before us. Plain -Bsymbolic would also
# make RTLD_DEFAULT start with us, and so hide that library.
target_link_options(crashcam_gl_hook PRIVATE LINKER:-Bsymbolic-functions)
# dlsym must end in a jump in every kind of build, and it runs before any sanitizer is ready.
set_source_files_properties(dlsym.c imports.c PROPERTIES COMPILE_OPTIONS "-O2;-foptimize-sibling-calls;-fno-sanitize=all")
