/* Looks the real functions up, and stands in for dlsym, by which most games reach Wayland. */
#include "hooks/linux_input/real.h"

#include "hooks/dlsym_version.h"
#include "hooks/linux_input/wayland.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stddef.h>

typedef void *lookup(void *handle, const char *name);

/* An overlay behind us may stand in for dlsym too, and must still be asked. */
__attribute__((noinline)) static lookup *next_dlsym(void)
{
    static lookup *_Atomic next;
    if (!next) {
        next = (lookup *)((lookup *)dlvsym(RTLD_NEXT, "dlsym", DLSYM_VERSION))(RTLD_NEXT, "dlsym");
    }
    return next;
}

/* Volatile, so that the call is never a jump: dlsym must see this library as its caller. */
__attribute__((noinline)) static function look_up(void *handle, const char *name)
{
    void *volatile found = next_dlsym()(handle, name);
    return (function)found;
}

static function find_in_loaded(const char *library, const char *name)
{
    /* Never closed, since we remember an address in it. */
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    function found = handle ? look_up(handle, name) : NULL;
    dlerror();
    return found;
}

function real_find_near(const void *address, const char *name)
{
    Dl_info info;
    return dladdr(address, &info) && info.dli_fname && info.dli_fname[0] ? find_in_loaded(info.dli_fname, name)
                                                                         : NULL;
}

/* RTLD_NEXT does not see what was opened with RTLD_LOCAL, and a plug-in may bring a copy of its own. */
static function find(const void *caller, const char *usual_library, const char *name, function ours)
{
    function real = look_up(RTLD_NEXT, name);
    real = real ? real : real_find_near(caller, name);
    return real && real != ours ? real : find_in_loaded(usual_library, name);
}

function real_for(real_callers *known, const void *caller, const char *usual_library, const char *name,
                  function ours)
{
    for (size_t i = 0; i < REAL_CALLERS; i++) {
        if (known->callers[i] == caller) {
            return known->reals[i];
        }
    }
    function real = find(caller, usual_library, name, ours);
    unsigned place = real && known->count < REAL_CALLERS ? known->count++ : REAL_CALLERS;
    if (place < REAL_CALLERS) {
        known->reals[place] = real;
        known->callers[place] = caller;
    }
    return real;
}

/* Without the C library, since allocators and sanitizers call dlsym while they start. */
static bool is_same(const char *a, const char *b)
{
    for (; *a && *a == *b; a++, b++) {
    }
    return *a == *b;
}

/* The real dlsym works out what RTLD_NEXT and RTLD_DEFAULT mean from its return address, so this ends in a jump
 * and leaves the caller's in place. */
EXPORTED void *dlsym(void *restrict handle, const char *restrict name)
{
    if (handle != RTLD_NEXT && handle != RTLD_DEFAULT && is_same(name, WAYLAND_ADD_LISTENER)) {
        return (void *)wayland_route(look_up(handle, name));
    }
    return next_dlsym()(handle, name);
}
