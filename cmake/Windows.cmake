# What Windows adds to Library.cmake: crashcam.dll exports exactly the functions that the public headers declare.

file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
set(exports "")
foreach(header IN LISTS headers)
  file(READ ${header} text)
  string(REGEX MATCHALL "\nCRASHCAM_API [^(;]*\\(" declarations "${text}")
  list(TRANSFORM declarations REPLACE ".*[ *\n](crashcam_[a-z0-9_]+)\\($" "\\1")
  list(APPEND exports ${declarations})
endforeach()
list(REMOVE_DUPLICATES exports)
# These belong to other systems.
list(FILTER exports EXCLUDE REGEX "^crashcam_metal_")
list(JOIN exports "\n  " exports)
file(CONFIGURE OUTPUT crashcam.def CONTENT "LIBRARY crashcam.dll\nEXPORTS\n  ${exports}\n")

target_sources(crashcam PRIVATE ${PROJECT_BINARY_DIR}/crashcam.def)
set_target_properties(crashcam PROPERTIES PREFIX "")
# crashcam.lib, whichever compiler made it: both linkers find that name, and both read its format.
set_target_properties(crashcam PROPERTIES IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
# crashcam.exe shares the folder, and would otherwise overwrite its symbols.
set_target_properties(crashcam PROPERTIES PDB_NAME crashcam_dll)

# Hooks are loaded by their names.
set(CMAKE_SHARED_MODULE_PREFIX "")
if(MINGW)
  # The C99 printf, in place of msvcrt's.
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
endif()

# The hooks and the stacks know one processor.
if(CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT CMAKE_SYSTEM_PROCESSOR MATCHES "ARM|aarch"
   AND NOT CMAKE_C_COMPILER_ARCHITECTURE_ID MATCHES "ARM")
  set(CRASHCAM_WINDOWS_X64 ON)
endif()
