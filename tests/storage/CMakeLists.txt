if(NOT CRASHCAM_RECORDER)
  return()
endif()

add_library(storage_rig STATIC demux.c rig.c)
target_include_directories(storage_rig PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(storage_rig PUBLIC crashcam_core)

foreach(name clip lane_table mp4 race ring)
  crashcam_add_unit_test(storage_${name} test_${name}.c)
  target_link_libraries(storage_${name} PRIVATE storage_rig)
endforeach()

foreach(name annexb ring)
  crashcam_add_fuzzer(fuzz_${name} fuzz_${name}.c)
  target_link_libraries(fuzz_${name} PRIVATE storage_rig)
endforeach()

crashcam_add_test_program(ring_tool ring_tool.c)
target_link_libraries(ring_tool PRIVATE storage_rig test_game)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  include(${PROJECT_SOURCE_DIR}/cmake/Faults.cmake)
  foreach(name faults limits)
    crashcam_add_fault_test(storage_${name} test_${name}.c)
    target_link_libraries(storage_${name} PRIVATE storage_rig)
  endforeach()
endif()
