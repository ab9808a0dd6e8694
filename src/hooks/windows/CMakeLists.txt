# prologue.c reads and writes x64 code.
if(NOT CRASHCAM_WINDOWS_X64)
  return()
endif()

crashcam_add_hook(crashcam_dxgi_hook ../join.c children.c dxgi.c entry.c faults.c methods.c patch.c swapchain.c
                  wasapi.c wgl.c window.c)
target_link_libraries(crashcam_dxgi_hook PRIVATE crashcam_inject)
target_sources(crashcam_dxgi_hook PRIVATE detour.c prologue.c)
