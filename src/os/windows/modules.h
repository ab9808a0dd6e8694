/* Word from the loader of each module that comes or goes. */
#ifndef CRASHCAM_OS_WINDOWS_MODULES_H
#define CRASHCAM_OS_WINDOWS_MODULES_H

#include "os/windows/win32.h"

#include <winternl.h>

enum { WIN_MODULE_LOADED = 1 };

/* LDR_DLL_NOTIFICATION_DATA, which no header of the SDK declares. */
typedef struct win_module_news {
    ULONG flags;
    const UNICODE_STRING *path, *name;
    BYTE *base;
    ULONG size;
} win_module_news;

typedef void(NTAPI *win_module_listener)(ULONG reason, const win_module_news *news, void *user);

/* For good, so the caller's module must be pinned. The listener runs under the loader's lock. */
static inline void win_listen_for_modules(win_module_listener listener)
{
    typedef NTSTATUS(NTAPI * registrar)(ULONG, win_module_listener, void *, void **);
    registrar listen = (registrar)win_function(L"ntdll.dll", "LdrRegisterDllNotification");
    void *cookie;
    if (listen) {
        listen(0, listener, NULL, &cookie);
    }
}

#endif
