# What crashcam adds to a game's build: crashcam_add_recorder, and the shared library's place in the game's
# installation. It serves both a subproject and find_package. See docs/shipping.md.

include_guard(GLOBAL)
cmake_policy(VERSION 3.21)

# crashcam_add_recorder(<target> [FOLDER <shipped folder>] [DESTINATION <where the target is installed>])
function(crashcam_add_recorder target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER;DESTINATION" "")
  # An unset variable after FOLDER must not quietly give a recorder under another licence.
  if(DEFINED arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR ("FOLDER" IN_LIST ARGN AND NOT arg_FOLDER))
    list(JOIN ARGV " " given)
    message(FATAL_ERROR "crashcam_add_recorder takes TARGET [FOLDER dir] [DESTINATION dir], not: ${given}")
  elseif(NOT TARGET "${target}")
    message(FATAL_ERROR "crashcam_add_recorder: there is no target named \"${target}\" yet")
  endif()
  if(NOT arg_DESTINATION)
    set(arg_DESTINATION "${CMAKE_INSTALL_BINDIR}")
  endif()
  if(NOT arg_DESTINATION)
    set(arg_DESTINATION bin)
  endif()

  set(step crashcam_recorder_for_${target})
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/crashcam-copy.cmake")
  set(recorder crashcam)
  if(WIN32)
    set(recorder crashcam.exe)
  endif()
  crashcam_choose_recorder("${arg_FOLDER}" ${recorder} folder builder)

  # In a file, because naming the target in the command could make the step wait for it, and it waits for the step.
  set(place "${CMAKE_BINARY_DIR}/CMakeFiles/${step}-$<CONFIG>.txt")
  file(GENERATE OUTPUT "${place}" CONTENT "$<TARGET_FILE_DIR:${target}>")
  add_custom_target(${step} VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-Dcrashcam_folder=${folder}" "-Dcrashcam_recorder=${recorder}"
            "-Dcrashcam_place=${place}" -P "${script}")
  add_dependencies(${target} ${step})
  if(builder)
    add_dependencies(${step} ${builder})
  endif()
  install(CODE "set(crashcam_folder [[${folder}]])
  set(crashcam_recorder ${recorder})
  set(crashcam_destination [[${arg_DESTINATION}]])
  include([[${script}]])")

  set_target_properties(${step} PROPERTIES CRASHCAM_DESTINATION "${arg_DESTINATION}" CRASHCAM_PLACE "${place}")
  set_property(GLOBAL APPEND PROPERTY CRASHCAM_GAMES ${target})
endfunction()

# Sets `out_folder` to the folder whose bin/ has the recorder, and `out_builder` to the target that makes it, if any.
function(crashcam_choose_recorder folder recorder out_folder out_builder)
  get_property(source GLOBAL PROPERTY CRASHCAM_SOURCE)
  if(NOT folder AND NOT source)
    get_property(folder GLOBAL PROPERTY CRASHCAM_INSTALLATION)
  endif()
  set(${out_builder} "" PARENT_SCOPE)
  if(folder)
    get_filename_component(folder "${folder}" ABSOLUTE)
    if(NOT EXISTS "${folder}/bin/${recorder}")
      message(FATAL_ERROR "crashcam_add_recorder: there is no ${folder}/bin/${recorder}. As FOLDER, name what "
                          "crashcam's `scripts/package folder` or `scripts/build-windows` made for this system.")
    endif()
  elseif(CMAKE_CROSSCOMPILING)
    message(FATAL_ERROR "crashcam_add_recorder: a cross build cannot make a recorder. Name a shipped FOLDER.")
  else()
    get_property(folder GLOBAL PROPERTY CRASHCAM_RECORDER_BUILD)
    crashcam_build_recorder("${source}" "${folder}")
    set(${out_builder} crashcam_recorder PARENT_SCOPE)
  endif()
  set(${out_folder} "${folder}" PARENT_SCOPE)
endfunction()

# A build of its own, so that none of the game's flags reach it: a 32-bit debug game gets a 64-bit release recorder.
function(crashcam_build_recorder source folder)
  if(TARGET crashcam_recorder)
    return()
  endif()
  set(build "${CMAKE_COMMAND}" --build . --config Release --target)
  if(CMAKE_GENERATOR STREQUAL "Unix Makefiles")
    # Under this name, make shares its jobs.
    set(build "$(MAKE)")
  endif()
  include(ExternalProject)
  ExternalProject_Add(crashcam_recorder PREFIX "${folder}-steps" SOURCE_DIR "${source}" BINARY_DIR "${folder}"
    CMAKE_ARGS --no-warn-unused-cli -DCRASHCAM_HOOKS=OFF -DCMAKE_BUILD_TYPE=Release
    CMAKE_CACHE_ARGS "-DCMAKE_C_COMPILER:FILEPATH=${CMAKE_C_COMPILER}" -DCMAKE_C_FLAGS:STRING=
                     -DCMAKE_EXE_LINKER_FLAGS:STRING= -DCMAKE_SHARED_LINKER_FLAGS:STRING=
                     "-DCMAKE_PREFIX_PATH:STRING=${CMAKE_PREFIX_PATH}"
                     "-DCMAKE_TOOLCHAIN_FILE:FILEPATH=${CMAKE_TOOLCHAIN_FILE}"
    BUILD_COMMAND ${build} crashcam_command BUILD_ALWAYS ON EXCLUDE_FROM_ALL ON INSTALL_COMMAND "")
endfunction()

# Sets `out` to whether any target in or under `directory` links the shared library.
function(crashcam_find_shared_link directory out)
  set(found OFF)
  get_property(targets DIRECTORY "${directory}" PROPERTY BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_property(own TARGET ${target} PROPERTY LINK_LIBRARIES)
    get_property(passed_on TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    if(";${own};${passed_on};" MATCHES "[;:,]crashcam[;,>]")
      set(found ON)
    endif()
  endforeach()
  get_property(children DIRECTORY "${directory}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    if(NOT found)
      crashcam_find_shared_link("${child}" found)
    endif()
  endforeach()
  set(${out} ${found} PARENT_SCOPE)
endfunction()

# One file, under the name that the loader asks for. Links would not survive a zip file or a store's upload.
function(crashcam_install_shared_library_in destination)
  set(name $<TARGET_SONAME_FILE_NAME:crashcam::crashcam>)
  if(WIN32)
    set(name $<TARGET_FILE_NAME:crashcam::crashcam>)
  endif()
  install(PROGRAMS $<TARGET_FILE:crashcam::crashcam> DESTINATION "${destination}" RENAME ${name})
endfunction()

# The shared library goes beside each game that has a recorder. With no such game, a subproject's goes to the usual
# folder, and an installed one stays where it is.
function(crashcam_install_shared_library)
  get_property(games GLOBAL PROPERTY CRASHCAM_GAMES)
  get_property(source GLOBAL PROPERTY CRASHCAM_SOURCE)
  if(NOT games AND (NOT source OR CRASHCAM_INSTALL))
    return()
  endif()
  crashcam_find_shared_link("${CMAKE_SOURCE_DIR}" linked)
  if(NOT linked)
    return()
  endif()
  if(NOT TARGET crashcam::crashcam)
    # find_package was called in a folder below, whose imported targets cannot be seen from here.
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/crashcam-targets.cmake")
  endif()
  if(NOT games)
    set(destination ${CMAKE_INSTALL_LIBDIR} lib)
    if(WIN32)
      set(destination ${CMAKE_INSTALL_BINDIR} bin)
    endif()
    list(GET destination 0 destination)
    crashcam_install_shared_library_in("${destination}")
  endif()
  foreach(game IN LISTS games)
    get_property(destination TARGET crashcam_recorder_for_${game} PROPERTY CRASHCAM_DESTINATION)
    crashcam_install_shared_library_in("${destination}")
    if(WIN32)
      get_property(place TARGET crashcam_recorder_for_${game} PROPERTY CRASHCAM_PLACE)
      add_custom_target(crashcam_dll_for_${game} VERBATIM
        COMMAND "${CMAKE_COMMAND}" "-Dcrashcam_dll=$<TARGET_FILE:crashcam::crashcam>" "-Dcrashcam_place=${place}"
                -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/crashcam-copy.cmake")
      add_dependencies(${game} crashcam_dll_for_${game})
    elseif(APPLE)
      set_property(TARGET ${game} APPEND PROPERTY INSTALL_RPATH @loader_path)
    else()
      set_property(TARGET ${game} APPEND PROPERTY INSTALL_RPATH $ORIGIN)
    endif()
  endforeach()
endfunction()

# Only the game's whole build shows whether it links the shared library.
cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL crashcam_install_shared_library)
