# Compiler settings, and the helpers that every room's CMakeLists.txt uses.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# A game may have turned it on, and our files reuse static names.
set(CMAKE_UNITY_BUILD OFF)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

# The build tree has the shape of an installation, so the command finds its hooks the same way in both.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/bin>)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)
if(WIN32)
  set(CRASHCAM_HOOK_DIR bin)
else()
  set(CRASHCAM_HOOK_DIR lib/crashcam)
endif()

if(MSVC)
  add_compile_options(/W3 /utf-8 $<$<COMPILE_LANGUAGE:C>:/experimental:c11atomics> $<$<BOOL:${CRASHCAM_WERROR}>:/WX>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  # With -fdata-sections MinGW writes each variable of zeros into the file, which comes to over a megabyte.
  add_compile_options(-Wall -Wextra -Wshadow -Wundef -Wvla -Wformat=2 -ffunction-sections
                      $<$<NOT:$<BOOL:${MINGW}>>:-fdata-sections>
                      "$<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes;-Wmissing-prototypes>"
                      $<$<BOOL:${CRASHCAM_WERROR}>:-Werror>)
  # For 32-bit x86, GCC would note in every file that the alignment of atomics changed. test_channel checks ours.
  add_compile_options($<$<C_COMPILER_ID:GNU>:-Wno-psabi>)
endif()
if(WIN32)
  add_compile_definitions(WIN32_LEAN_AND_MEAN NOMINMAX UNICODE _UNICODE _WIN32_WINNT=0x0A00)
elseif(APPLE)
  add_compile_definitions(_DARWIN_C_SOURCE)
else()
  add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64)
endif()
if(CRASHCAM_SANITIZE)
  add_compile_options(-fsanitize=${CRASHCAM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CRASHCAM_SANITIZE})
endif()
if(CRASHCAM_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

# Adds every folder under `parent` that has a CMakeLists.txt.
function(crashcam_add_rooms parent)
  get_filename_component(parent ${parent} ABSOLUTE)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(room ${list} DIRECTORY)
    add_subdirectory(${room})
  endforeach()
endfunction()

# Installs a part of the command or of a hook. Inside a game's build, those exist only if the game asked for them.
function(crashcam_install)
  install(${ARGN} COMPONENT runtime)
endfunction()

# A hook carries a private copy of the library, so it cannot clash with a copy in the game.
function(crashcam_add_hook name)
  add_library(${name} MODULE ${ARGN})
  target_link_libraries(${name} PRIVATE crashcam_internal)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/${CRASHCAM_HOOK_DIR}>)
  if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL LINKER:--gc-sections LINKER:-z,nodelete)
  endif()
  crashcam_install(TARGETS ${name} DESTINATION ${CRASHCAM_HOOK_DIR})
endfunction()

# A program for the tests to run, in <build>/tests/bin. It can reach every internal function.
function(crashcam_add_test_program name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:crashcam_core> crashcam_internal)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/tests/bin>)
endfunction()

function(crashcam_add_unit_test name)
  crashcam_add_test_program(${name} ${ARGN})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

# With CRASHCAM_FUZZ a libFuzzer program; without, a unit test that feeds it seeded mutations of its seeds.
function(crashcam_add_fuzzer name)
  if(CRASHCAM_FUZZ)
    crashcam_add_test_program(${name} ${ARGN} ${PROJECT_SOURCE_DIR}/tests/support/fuzz_seeds.c)
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    crashcam_add_unit_test(${name} ${ARGN} ${PROJECT_SOURCE_DIR}/tests/support/fuzz_replay.c)
  endif()
endfunction()
