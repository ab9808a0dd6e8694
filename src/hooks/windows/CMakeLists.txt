# patch.c writes x64 code.
if(NOT WIN32 OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8 OR CMAKE_SYSTEM_PROCESSOR MATCHES "ARM|aarch"
   OR CMAKE_C_COMPILER_ARCHITECTURE_ID MATCHES "ARM")
  return()
endif()

crashcam_add_hook(crashcam_dxgi_hook ../join.c children.c dxgi.c entry.c methods.c patch.c swapchain.c wgl.c window.c)
target_link_libraries(crashcam_dxgi_hook PRIVATE crashcam_inject)
