/* The flag that stops the hooks, on Windows: names in the process's own table of atoms. Copies of different
 * releases meet, so the names are fixed. */
#include "os/hook_stop.h"

#include "os/windows/win32.h"

static const wchar_t stopped[] = L"crashcam: hooks are stopped";
/* Adding a name takes memory and deleting one does not, so a hook also needs this one to go on. */
static const wchar_t allowed[] = L"crashcam: hooks may record";

void os_hook_stop_raise(void)
{
    AddAtomW(stopped);
    /* Once for each hook that has added it. */
    ATOM atom = FindAtomW(allowed);
    while (atom && DeleteAtom(atom) == 0) {
        atom = FindAtomW(allowed);
    }
}

void os_hook_stop_watch(void)
{
    AddAtomW(allowed);
}

bool os_hook_stop_is_raised(void)
{
    DWORD error = GetLastError();
    bool raised = FindAtomW(stopped) || !FindAtomW(allowed);
    SetLastError(error);
    return raised;
}
