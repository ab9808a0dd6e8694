if(NOT WIN32)
  return()
endif()
include(${PROJECT_SOURCE_DIR}/cmake/Conformance.cmake)

crashcam_add_unit_test(windows_system test_system.c)
crashcam_add_unit_test(windows_stacks_worker test_stacks_worker.c)
crashcam_add_test_program(windows_launcher launcher.c)

add_library(windows_game STATIC windowed_game.c)
target_link_libraries(windows_game PUBLIC test_game user32)

foreach(api d3d11 d3d12)
  add_library(${api}_rig STATIC ${api}_rig.c)
  target_include_directories(${api}_rig PUBLIC ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${api}_rig PUBLIC crashcam_internal)
  crashcam_add_conformance_test(conformance_${api} ${api}_backend.c)
  crashcam_add_conformance_test(${api}_promises test_${api}.c)
  crashcam_add_test_program(${api}_game ${api}_screen.c)
  target_link_libraries(${api}_game PRIVATE windows_game)
  foreach(program conformance_${api} ${api}_promises ${api}_game)
    target_link_libraries(${program} PRIVATE ${api}_rig)
  endforeach()
endforeach()
# One game imports its API and the other loads it, since the hook must catch both.
target_link_libraries(d3d11_rig PUBLIC d3d11)
target_link_libraries(d3d11_game PRIVATE dxgi)

crashcam_add_test_program(wgl_game wgl_screen.c)
target_link_libraries(wgl_game PRIVATE windows_game opengl32 gdi32)

# Optimised, with a build id, and with the newest DWARF that Wine 8 reads. The tests also build it with a PDB.
if(MINGW)
  enable_language(CXX)
  crashcam_add_test_program(windows_victim victim.c victim_cxx.cpp)
  target_compile_options(windows_victim PRIVATE -O2 -gdwarf-4 -fno-function-sections -fno-optimize-sibling-calls)
  target_link_options(windows_victim PRIVATE -static-libstdc++ LINKER:--build-id)
endif()
