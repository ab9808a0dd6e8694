/* Loads our hook into a process that we have just made. `crashcam run` and the hook itself both do it. */
#ifndef CRASHCAM_LAUNCH_WINDOWS_INJECT_H
#define CRASHCAM_LAUNCH_WINDOWS_INJECT_H

#include "os/windows/win32.h"

#define WIN_HOOK_FILE "crashcam_dxgi_hook.dll"

/* Whether the process runs the kind of code that this one does. */
bool win_can_host_hook(HANDLE process);

/* The process must have been made suspended, and not yet resumed. Its main thread will load `library` after its
 * own imports and before its entry point. Never waits. If this fails the process runs as usual. */
bool win_inject(const PROCESS_INFORMATION *child, const wchar_t *library);

#endif
