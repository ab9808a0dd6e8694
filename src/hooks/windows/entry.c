/* Where the hook begins: on the game's main thread, after its imports are loaded and before its own code runs. */
#include "hooks/windows/routes.h"

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved);

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved)
{
    static const route *const lists[] = {children_routes, dxgi_routes, wgl_routes, NULL};
    (void)module;
    (void)reserved;
    if (reason == DLL_PROCESS_ATTACH) {
        patch_routes(lists);
    }
    return TRUE;
}
