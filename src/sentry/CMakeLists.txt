if(NOT CRASHCAM_RECORDER)
  return()
endif()

target_sources(crashcam_core PRIVATE body.c choices.c clip_limit.c envelope.c event.c event_json.c event_stacks.c
                                     feedback.c outbox.c permit.c post.c rate_limits.c redact.c replay.c retry.c
                                     send.c shared_file.c)
if(WIN32)
  target_sources(crashcam_core PRIVATE http_winhttp.c)
  target_link_libraries(crashcam_core PUBLIC winhttp.lib)
else()
  # Only the headers: the library is opened when there is something to send.
  find_path(CRASHCAM_CURL_INCLUDE_DIR curl/curl.h REQUIRED)
  target_include_directories(crashcam_core SYSTEM PRIVATE ${CRASHCAM_CURL_INCLUDE_DIR})
  target_sources(crashcam_core PRIVATE http_curl.c)
endif()
