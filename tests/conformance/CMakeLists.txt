include(${PROJECT_SOURCE_DIR}/cmake/Conformance.cmake)

add_library(conformance STATIC judge.c pictures.c suite.c tap.c)
target_include_directories(conformance PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(conformance PUBLIC crashcam_internal)

crashcam_add_conformance_test(conformance_pixels pixels_backend.c)
crashcam_add_conformance_test(courier_threads test_courier.c)
