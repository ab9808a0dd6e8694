if(APPLE)
  return()
endif()

crashcam_add_hook(crashcam_layer ../join.c device.c entry.c instance.c order.c present.c queue_capture.c records.c
                  swapchain.c views.c)

# The path is relative to the manifest, so an installation can move.
if(WIN32)
  set_target_properties(crashcam_layer PROPERTIES PREFIX "")
  set(manifest_dir ${CRASHCAM_HOOK_DIR})
  set(library_path [[.\\crashcam_layer.dll]])
else()
  # The loader looks for vulkan/implicit_layer.d in each folder of XDG_CONFIG_DIRS.
  set(manifest_dir ${CRASHCAM_HOOK_DIR}/vulkan/implicit_layer.d)
  set(library_path ../../libcrashcam_layer.so)
endif()
configure_file(crashcam_layer.json.in ${PROJECT_BINARY_DIR}/${manifest_dir}/crashcam_layer.json @ONLY)
crashcam_install(FILES ${PROJECT_BINARY_DIR}/${manifest_dir}/crashcam_layer.json DESTINATION ${manifest_dir})
