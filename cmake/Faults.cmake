# A unit test in which allocations, file operations and other calls to the system can be made to fail: see
# tests/support/faults.h. It needs the linker's --wrap, so call it only on Linux.

include_guard()

function(crashcam_add_fault_test name)
  set(injector ${PROJECT_SOURCE_DIR}/tests/support/faults.c)
  crashcam_add_unit_test(${name} ${ARGN} ${injector})
  # The injector's own source is the one list of what it wraps.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${injector})
  file(READ ${injector} source)
  string(REGEX MATCHALL "\n(WRAP|FAIL)\\([a-z0-9_]+" calls "${source}")
  list(TRANSFORM calls REPLACE "\n[A-Z]+\\(" "LINKER:--wrap=")
  target_link_options(${name} PRIVATE ${calls})
endfunction()
