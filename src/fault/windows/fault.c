/* Starts and stops the fault handlers on Windows. */
#include "fault/fault.h"

#include "fault/windows/copy.h"
#include "fault/windows/handlers.h"
#include "fault/windows/notes.h"

#include <stdlib.h>

enum { GUARANTEE_BYTES = 32 << 10, UNASKED_SHARE = 64 };

/* A name in the process's own table of atoms. Copies of different releases meet, so it is fixed. */
static const wchar_t hook_watches[] = L"crashcam: the hook watches faults";

static void at_exit(void)
{
    notes_leave(NULL);
}

static void start(channel *c)
{
    static bool was_prepared;
    if (!notes_start(c)) {
        return;
    }
    /* This module is pinned by now, as its handlers need: see os_watch_this_process and patch_routes. */
    if (!was_prepared) {
        was_prepared = true;
        copy_prepare();
        atexit(at_exit);
    }
    exceptions_cover();
    abort_cover();
}

void fault_start_as_hook(channel *c)
{
    AddAtomW(hook_watches);
    start(c);
    fault_prepare_thread_unasked();
}

void fault_start(channel *c)
{
    if (!FindAtomW(hook_watches)) {
        start(c);
    }
    fault_prepare_thread();
}

void fault_stop(const channel *c)
{
    if (notes_stop(c)) {
        exceptions_uncover();
        abort_uncover();
    }
}

/* Wine 8 commits a whole stack and leaves the guard at its very end, where handlers get 2 KiB whatever is
 * guaranteed. */
static void move_guard(ULONG_PTR guard)
{
    MEMORY_BASIC_INFORMATION page;
    DWORD before;
    if (guard + GUARANTEE_BYTES < (ULONG_PTR)&page && VirtualQuery((void *)guard, &page, sizeof page) &&
        page.State == MEM_COMMIT && page.Protect == PAGE_READWRITE) {
        VirtualProtect((void *)guard, 1, PAGE_READWRITE | PAGE_GUARD, &before);
    }
}

/* The overflow is then raised this much earlier, and its handlers run in what is left. It never shrinks. */
static bool guarantee(size_t share)
{
    ULONG_PTR low;
    ULONG_PTR high;
    GetCurrentThreadStackLimits(&low, &high);
    ULONG bytes = (high - low) / share < GUARANTEE_BYTES ? (ULONG)((high - low) / share) : GUARANTEE_BYTES;
    ULONG_PTR guard = low + bytes;
    bool is_set = SetThreadStackGuarantee(&bytes);
    /* `bytes` is now the earlier guarantee. */
    if (is_set && low + bytes < guard && win_function(L"ntdll.dll", "wine_get_version")) {
        move_guard(guard);
    }
    return is_set;
}

bool fault_prepare_thread(void)
{
    return guarantee(4);
}

void fault_prepare_thread_unasked(void)
{
    guarantee(UNASKED_SHARE);
}
