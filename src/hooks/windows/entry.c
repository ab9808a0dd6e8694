/* Where the hook begins: on the game's main thread, after its imports are loaded and before its own code runs. */
#include "fault/windows/handlers.h"
#include "hooks/windows/routes.h"
#include "hooks/windows_input/messages.h"

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved);

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved)
{
    static const route *lists[] = {children_routes, NULL, NULL, NULL, NULL};
    static const route *const detoured[] = {dxgi_routes, wgl_routes, NULL};
    static bool watches_faults;
    (void)module;
    (void)reserved;
    if (reason == DLL_PROCESS_ATTACH) {
        /* First, while the system's own functions still install our handlers. */
        watches_faults = faults_start();
        const route **optional = lists + COUNT_OF(lists) - 4;
        *optional++ = message_routes();
        if (watches_faults) {
            *optional++ = fault_routes;
        }
        *optional = wasapi_start() ? wasapi_routes : NULL;
        patch_routes(lists, detoured);
    } else if (reason == DLL_THREAD_ATTACH && watches_faults) {
        fault_prepare_thread_unasked();
    }
    return TRUE;
}
