if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR CMAKE_CROSSCOMPILING)
  return()
endif()
include(${PROJECT_SOURCE_DIR}/cmake/Conformance.cmake)
find_package(Vulkan REQUIRED)
find_package(X11 REQUIRED)

add_library(test_gpu STATIC gpu.c gpu_objects.c)
target_include_directories(test_gpu PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_gpu PUBLIC crashcam_internal Vulkan::Vulkan)

crashcam_add_test_program(vulkan_game vulkan_game.c window.c)
target_link_libraries(vulkan_game PRIVATE test_game test_gpu X11::X11)

crashcam_add_test_program(vulkan_compile compile.c)
target_link_libraries(vulkan_compile PRIVATE test_gpu)

crashcam_add_conformance_program(vulkan_conformance conformance.c)
target_link_libraries(vulkan_conformance PRIVATE test_gpu)

crashcam_add_conformance_test(test_vulkan_capture test_vulkan_capture.c failing.c)
target_link_libraries(test_vulkan_capture PRIVATE test_gpu)

add_library(faults_layer MODULE faults_layer.c)
target_include_directories(faults_layer PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests ${Vulkan_INCLUDE_DIRS})
set_target_properties(faults_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/tests/layers>)
configure_file(faults_layer.json ${PROJECT_BINARY_DIR}/tests/layers/faults_layer.json COPYONLY)
