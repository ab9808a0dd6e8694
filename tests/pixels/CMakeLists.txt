crashcam_add_unit_test(test_pixels_kernels test_kernels.c)
crashcam_add_unit_test(test_pixels_colour test_colour.c)

include(${PROJECT_SOURCE_DIR}/cmake/Conformance.cmake)
crashcam_add_conformance_test(test_pixels_submit test_submit.c)
