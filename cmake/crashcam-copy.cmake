# A script for crashcam_add_recorder: copies the recorder `crashcam_recorder`, and what it needs, out of
# `crashcam_folder`. A build copies into the folder that the file `crashcam_place` names, and an installation into
# `crashcam_destination`. With `crashcam_dll`, a build copies that file alone.

cmake_policy(VERSION 3.21)

# A recorder with no FFmpeg of its own uses the one that it was built with, and few of those are fit to ship.
function(crashcam_warn_of_licence recorder dlls)
  set(codec ${dlls})
  list(FILTER codec INCLUDE REGEX "avcodec[^/]*$")
  if(NOT recorder MATCHES "\\.exe$")
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${recorder}" PRE_INCLUDE_REGEXES avcodec PRE_EXCLUDE_REGEXES .
         RESOLVED_DEPENDENCIES_VAR codec UNRESOLVED_DEPENDENCIES_VAR ignored)
  endif()
  set(licence "unknown")
  foreach(library IN LISTS codec)
    # The text that avcodec_license() returns.
    file(STRINGS "${library}" text REGEX "libavcodec license: " LIMIT_COUNT 1)
    if(text MATCHES "libavcodec license: (.+)")
      set(licence "${CMAKE_MATCH_1} (${library})")
    endif()
  endforeach()
  # CMake would wrap the licence's name if its line did not start with a space.
  message(WARNING "crashcam: this recorder uses this machine's FFmpeg, which a player may lack. Its licence is:\n"
                  " ${licence}\n"
                  "To ship the game, give crashcam_add_recorder a FOLDER: see crashcam's docs/shipping.md.")
endfunction()

if(crashcam_place)
  set(crashcam_verb COPY)
  file(READ "${crashcam_place}" crashcam_destination)
  # Two games may share a folder, and be built at once.
  get_filename_component(crashcam_steps "${crashcam_place}" DIRECTORY)
  file(LOCK "${crashcam_steps}/crashcam-copy.lock")
else()
  set(crashcam_verb INSTALL)
  if(NOT IS_ABSOLUTE "${crashcam_destination}")
    set(crashcam_destination "${CMAKE_INSTALL_PREFIX}/${crashcam_destination}")
  endif()
endif()
if(crashcam_dll)
  file(COPY "${crashcam_dll}" DESTINATION "${crashcam_destination}")
  return()
endif()

set(crashcam_from "${crashcam_folder}/bin/${crashcam_recorder}")
set(crashcam_to "${crashcam_destination}/${crashcam_recorder}")
if(crashcam_place AND IS_DIRECTORY "${crashcam_to}")
  message(FATAL_ERROR "crashcam: the recorder must be ${crashcam_to}, but a folder has that name. Delete it, and "
                      "give it another, as in add_subdirectory(crashcam crashcam-build).")
endif()

file(GLOB crashcam_dlls "${crashcam_folder}/bin/*.dll")
list(FILTER crashcam_dlls EXCLUDE REGEX "/crashcam[^/]*$")
file(GLOB crashcam_ffmpeg "${crashcam_folder}/lib/crashcam/lib*-crashcam.so.*")
file(GLOB crashcam_licences "${crashcam_folder}/licenses/*")

file(TIMESTAMP "${crashcam_from}" crashcam_from_time)
file(TIMESTAMP "${crashcam_to}" crashcam_to_time)
if(NOT EXISTS "${crashcam_folder}/licenses/ffmpeg.txt" AND NOT crashcam_from_time STREQUAL crashcam_to_time)
  crashcam_warn_of_licence("${crashcam_from}" "${crashcam_dlls}")
endif()

if(crashcam_ffmpeg)
  file(STRINGS "${crashcam_from}" crashcam_search_path REGEX "ORIGIN/crashcam-ffmpeg")
  if(NOT crashcam_search_path)
    message(FATAL_ERROR "crashcam: ${crashcam_folder} is from an older version, whose recorder cannot leave its "
                        "folder. Make it again with `scripts/package folder`.")
  endif()
  file(${crashcam_verb} ${crashcam_ffmpeg} DESTINATION "${crashcam_destination}/crashcam-ffmpeg")
endif()
if(EXISTS "${crashcam_folder}/licenses/ffmpeg.txt")
  file(${crashcam_verb} ${crashcam_licences} DESTINATION "${crashcam_destination}/crashcam-licenses")
endif()
# A folder that came out of a zip file has lost its permissions.
file(${crashcam_verb} "${crashcam_from}" ${crashcam_dlls} DESTINATION "${crashcam_destination}"
     FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
