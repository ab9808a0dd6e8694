/* A detour as another program would make it, for the stand-ins of an overlay and of a driver. */
#ifndef CRASHCAM_TESTS_WINDOWS_FOREIGN_HOOK_H
#define CRASHCAM_TESTS_WINDOWS_FOREIGN_HOOK_H

#include "hooks/windows/prologue.h"
#include "windows/com_check.h"

typedef struct foreign_hook {
    BYTE *target;
    BYTE written[2 * PROLOGUE_NEAR_JUMP];
    size_t size;
    any_method original; /* there is only one, however often it hooks */
} foreign_hook;

static inline bool foreign_hook_is_in_front(const foreign_hook *hook)
{
    return hook->target && memcmp(hook->target, hook->written, hook->size) == 0;
}

/* With `oddly` the function then begins with a short jump. */
static inline void foreign_hook_set(foreign_hook *hook, any_method target, any_method replacement, bool oddly)
{
    static const BYTE over_three[] = {0xeb, 0x03, 0xcc, 0xcc, 0xcc};
    BYTE *page = NULL;
    hook->target = (BYTE *)(uintptr_t)target;
    for (uintptr_t granule = ((uintptr_t)target >> 16) + 1; !page; granule++) {
        page = VirtualAlloc((void *)(granule << 16), 1, MEM_RESERVE | MEM_COMMIT, PAGE_EXECUTE_READWRITE);
    }
    BYTE *moved = page + PROLOGUE_FAR_JUMP;
    size_t jump = oddly ? sizeof over_three : 0;
    hook->size = jump + PROLOGUE_NEAR_JUMP;
    prologue_write_far_jump(page, (uintptr_t)replacement);
    CHECK(prologue_move(hook->target, (uintptr_t)target, hook->size, moved, (uintptr_t)moved));
    hook->original = (any_method)(uintptr_t)moved;

    int32_t distance = (int32_t)((uintptr_t)page - (uintptr_t)target - hook->size);
    DWORD before;
    memcpy(hook->written, over_three, jump);
    hook->written[jump] = 0xe9;
    memcpy(hook->written + jump + 1, &distance, sizeof distance);
    CHECK(VirtualProtect(hook->target, hook->size, PAGE_EXECUTE_READWRITE, &before));
    memcpy(hook->target, hook->written, hook->size);
    CHECK(VirtualProtect(hook->target, hook->size, before, &before));
}

static inline any_method export_of(const char *module, const char *name)
{
    return (any_method)GetProcAddress(GetModuleHandleA(module), name);
}

static inline void say(const char *line)
{
    puts(line);
    fflush(stdout);
}

#endif
