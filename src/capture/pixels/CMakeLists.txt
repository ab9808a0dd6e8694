# Every kernel file is built for every CPU and decides for itself, so a universal macOS build needs nothing more.
set(avx2 avx2.c avx2_exact.c)
set(kernels ${avx2} neon.c portable.c tone.c)
target_sources(crashcam_game PRIVATE convert.c kernels.c submit.c taps.c ${kernels})
# Only tests and benchmarks call it, so no game gets it.
target_sources(crashcam_internal PRIVATE reference.c)

function(crashcam_kernel_options files)
  set_property(SOURCE ${files} TARGET_DIRECTORY crashcam_game APPEND PROPERTY COMPILE_OPTIONS ${ARGN})
endfunction()

if(MSVC)
  if(CMAKE_C_COMPILER_ARCHITECTURE_ID STREQUAL "x64")
    crashcam_kernel_options("${avx2}" /arch:AVX2)
  endif()
else()
  # In a game's debug build too: unoptimised, a frame would take longer than the game has for it.
  crashcam_kernel_options("${kernels}" -O3)
endif()

# On Windows, GCC spills AVX registers with aligned moves to a stack that it does not align.
if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  include(CheckCCompilerFlag)
  check_c_compiler_flag(-Wa,-muse-unaligned-vector-move CRASHCAM_HAVE_UNALIGNED_MOVES)
  if(CRASHCAM_HAVE_UNALIGNED_MOVES)
    crashcam_kernel_options("${avx2}" -Wa,-muse-unaligned-vector-move)
  else()
    message(STATUS "crashcam: building without the AVX2 kernels, which need binutils 2.38 or later")
    target_compile_definitions(crashcam_game PRIVATE PIXELS_WITHOUT_AVX2)
  endif()
endif()
