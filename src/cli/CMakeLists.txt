if(CRASHCAM_RECORDER)
  target_sources(crashcam_core PRIVATE flags.c input_flags.c log_trigger.c report_filter.c report_walk.c run_flags.c
                                       run_limits.c run_output.c)
  if(WIN32)
    # Its C library has no regular expressions. vcpkg's TRE has no file for pkg-config.
    find_path(CRASHCAM_TRE_INCLUDE_DIR tre/regex.h REQUIRED)
    find_library(CRASHCAM_TRE_LIBRARY tre REQUIRED)
    target_include_directories(crashcam_core SYSTEM PRIVATE ${CRASHCAM_TRE_INCLUDE_DIR})
    target_link_libraries(crashcam_core PUBLIC ${CRASHCAM_TRE_LIBRARY})
  endif()
  add_executable(crashcam_command main.c doctor.c list.c open.c record.c recover.c run.c run_recording.c save.c
                                  selftest.c summary.c symbolize.c upload.c)
  target_link_libraries(crashcam_command PRIVATE crashcam_core)
  # Its own name for the debug file, which on Windows the DLL's would otherwise share.
  set_target_properties(crashcam_command PROPERTIES OUTPUT_NAME crashcam PDB_NAME crashcam_command)
  # For a folder that brings its own FFmpeg.
  if(CRASHCAM_COMMAND_RPATH)
    set_target_properties(crashcam_command PROPERTIES INSTALL_RPATH ${CRASHCAM_COMMAND_RPATH})
  endif()
endif()
