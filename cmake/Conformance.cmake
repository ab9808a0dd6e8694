# The conformance suite, for the test folder of any capture backend. See tests/conformance/backend.h.
include_guard()

# A program that runs the suite when started, for a backend that needs a screen or an environment around it.
function(crashcam_add_conformance_program name)
  crashcam_add_test_program(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE conformance)
endfunction()

# The same, run with the unit tests.
function(crashcam_add_conformance_test name)
  crashcam_add_unit_test(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE conformance)
endfunction()
