find_package(Vulkan)
find_program(crashcam_glslang glslangValidator)
if(NOT Vulkan_FOUND OR NOT crashcam_glslang)
  message(WARNING "bench_vulkan is left out: it needs the Vulkan loader, its headers and glslangValidator")
  return()
endif()

foreach(stage vert frag)
  add_custom_command(OUTPUT baseline.${stage}.h DEPENDS baseline.${stage} VERBATIM
    COMMAND ${crashcam_glslang} --quiet -V --vn baseline_${stage} -o baseline.${stage}.h
            ${CMAKE_CURRENT_SOURCE_DIR}/baseline.${stage})
endforeach()

set(tests ${PROJECT_SOURCE_DIR}/tests)
add_executable(bench_vulkan bench_vulkan.c baseline.c baseline.vert.h baseline.frag.h ../measure.c
               ${tests}/conformance/tap.c ${tests}/vulkan/gpu.c ${tests}/vulkan/gpu_objects.c)
target_include_directories(bench_vulkan PRIVATE .. ${tests})
target_include_directories(bench_vulkan SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(bench_vulkan PRIVATE crashcam_internal Vulkan::Vulkan)
