/* Stands in for dlsym, by which most games reach GLX and EGL, and finds the real functions. */
#include "hooks/gl/hooked.h"

#include <dlfcn.h>
#include <stdatomic.h>

/* The oldest version of dlsym, which every later glibc keeps. */
#if defined(__x86_64__)
#define DLSYM_VERSION "GLIBC_2.2.5"
#elif defined(__aarch64__)
#define DLSYM_VERSION "GLIBC_2.17"
#elif defined(__i386__)
#define DLSYM_VERSION "GLIBC_2.0"
#else
#define DLSYM_VERSION "GLIBC_2.34"
#endif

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

/* Volatile, so that the call is never a jump: dlsym must see this library as its caller. */
static function find_in(void *handle, const char *name)
{
    void *volatile found = real_dlsym()(handle, name);
    return (function)found;
}

/* Looks in a library and in those that it needs, if it is loaded already. */
static function find_in_loaded(const char *library, const char *name)
{
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    function found = handle ? find_in(handle, name) : NULL;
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
    function found = find_in(RTLD_NEXT, name);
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

__attribute__((noinline)) static void *find_hooked(void *handle, const char *name)
{
    function found = find_in(handle, name);
    if (hook_is_our_export(name, found)) {
        /* A program that probes for GL must not find it only because we are here. */
        const char *caller = handle == RTLD_DEFAULT ? library_of(__builtin_return_address(0)) : NULL;
        found = caller ? find_in_loaded(caller, name) : NULL;
        /* Last, so that a failure leaves its message for dlerror. */
        found = found ? found : find_in(RTLD_NEXT, name);
    }
    return (void *)hook_route(name, found);
}

/* The real dlsym works out what RTLD_NEXT and RTLD_DEFAULT mean from its return address, so this ends in a jump
 * and leaves the caller's in place. Whoever asks for RTLD_NEXT is another hook, and must get the true next. */
EXPORTED void *dlsym(void *restrict handle, const char *restrict name)
{
    /* Allocators and sanitizers call this while they start: touch nothing for a name that is not ours. */
    bool ours = handle != RTLD_NEXT && ((name[0] == 'g' && name[1] == 'l' && name[2] == 'X') ||
                                        (name[0] == 'e' && name[1] == 'g' && name[2] == 'l'));
    lookup *target = ours && hook_is_hooked(name) ? find_hooked : real_dlsym();
    return target(handle, name);
}
