/* Stands in for dlsym, by which most games reach GLX and EGL, and finds the real functions. */
#include "hooks/gl/hooked.h"

#include "hooks/dlsym_version.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>

typedef void *lookup(void *handle, const char *name);

static lookup *real_dlsym(void)
{
    static lookup *_Atomic cached;
    lookup *real = atomic_load_explicit(&cached, memory_order_relaxed);
    if (!real) {
        real = (lookup *)dlvsym(RTLD_NEXT, "dlsym", DLSYM_VERSION);
        atomic_store_explicit(&cached, real, memory_order_relaxed);
    }
    return real;
}

function hook_true_dlsym(void)
{
    return (function)real_dlsym();
}

/* Volatile, so that the call is never a jump: dlsym must see this library as its caller. */
function hook_look_up(void *handle, const char *name)
{
    void *volatile found = real_dlsym()(handle, name);
    return (function)found;
}

/* Looks in a library and in those that it needs, if it is loaded already. */
static function find_in_loaded(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    function found = handle ? hook_look_up(handle, name) : NULL;
    if (handle) {
        dlclose(handle);
    }
    return hook_is_our_export(name, found) ? NULL : found;
}

static const char *library_of(const void *address)
{
    Dl_info info;
    return dladdr(address, &info) && info.dli_fname && info.dli_fname[0] ? info.dli_fname : NULL;
}

void hook_pin_library(function address)
{
    const char *library = library_of((const void *)address);
    if (library && !dlopen(library, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)) {
        dlerror();
    }
}

function hook_find_next(const char *name)
{
    /* RTLD_NEXT does not see what was opened with RTLD_LOCAL, or came in with a plug-in that was. */
    static const char *const libraries[] = {"libGL.so.1", "libGLX.so.0",    "libEGL.so.1",      "libGL.so",
                                            "libEGL.so",  "libGLESv2.so.2", "libGLESv1_CM.so.1"};
    function found = hook_look_up(RTLD_NEXT, name);
    for (size_t i = 0; !found && i < sizeof libraries / sizeof *libraries; i++) {
        found = find_in_loaded(libraries[i], name);
    }
    if (found) {
        hook_pin_library(found);
    }
    dlerror();
    return found;
}

function hook_find_near(function neighbour, const char *name)
{
    const char *library = library_of((const void *)neighbour);
    function found = library ? find_in_loaded(library, name) : NULL;
    return found ? found : hook_find_next(name);
}

/* An overlay may stand in for dlsym too, and must still be asked. `scope` is RTLD_NEXT for the one behind us, or
 * RTLD_DEFAULT for the first of all. */
__attribute__((noinline)) static lookup *their_dlsym(void *scope)
{
    static lookup *_Atomic cached[2];
    lookup *_Atomic *place = &cached[scope == RTLD_NEXT];
    lookup *theirs = atomic_load_explicit(place, memory_order_relaxed);
    if (!theirs) {
        theirs = (lookup *)hook_look_up(scope, "dlsym");
        /* Not ours, and not a stub of the program's, which has no symbol of that name behind it. */
        Dl_info info;
        const ElfW(Sym) *symbol = NULL;
        if (scope != RTLD_NEXT &&
            (theirs == dlsym || !dladdr1((void *)theirs, &info, (void **)&symbol, RTLD_DL_SYMENT) || !symbol ||
             symbol->st_shndx == SHN_UNDEF)) {
            theirs = (lookup *)hook_look_up(RTLD_NEXT, "dlsym");
        }
        atomic_store_explicit(place, theirs, memory_order_relaxed);
    }
    return theirs;
}

__attribute__((noinline)) static void *find_hooked(lookup *theirs, const void *caller_address, void *handle,
                                                   const char *name)
{
    function found = (function)theirs(handle, name);
    if (hook_is_our_export(name, found)) {
        /* A program that probes for GL must not find it only because we are here. */
        const char *caller = handle == RTLD_DEFAULT ? library_of(caller_address) : NULL;
        found = caller ? find_in_loaded(caller, name) : NULL;
        /* Last, so that a failure leaves its message for dlerror. */
        found = found ? found : hook_look_up(RTLD_NEXT, name);
    }
    return (void *)hook_route(name, found);
}

/* Whoever asks for RTLD_NEXT is another hook, and must get the true next. Allocators and sanitizers ask for that
 * and for RTLD_DEFAULT while they start, so nothing is touched then for a name that is not ours. */
static bool prepare_lookup(void *handle, const char *name)
{
    /* Nothing can be done after a dlopen without changing its search path, but a dlsym follows it. */
    if (handle != RTLD_NEXT && handle != RTLD_DEFAULT) {
        hook_reroute_plugin(handle);
    }
    return handle != RTLD_NEXT &&
           ((name[0] == 'g' && name[1] == 'l' && name[2] == 'X') ||
            (name[0] == 'e' && name[1] == 'g' && name[2] == 'l')) &&
           hook_is_hooked(name);
}

/* The real dlsym works out what RTLD_NEXT and RTLD_DEFAULT mean from its return address, so these two end in a
 * jump and leave the caller's in place. */
EXPORTED void *dlsym(void *restrict handle, const char *restrict name)
{
    lookup *theirs = their_dlsym(RTLD_NEXT);
    return prepare_lookup(handle, name) ? find_hooked(theirs, __builtin_return_address(0), handle, name)
                                        : theirs(handle, name);
}

void *hook_dlsym_in_front(void *handle, const char *name)
{
    lookup *theirs = their_dlsym(RTLD_DEFAULT);
    return prepare_lookup(handle, name) ? find_hooked(theirs, __builtin_return_address(0), handle, name)
                                        : theirs(handle, name);
}
