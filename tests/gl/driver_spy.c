/* Preloaded below the hook, it stands for an EGL driver. At each swap it says how many queries were made, since
 * the last swap, through functions that eglGetProcAddress gave. It takes an X11 display that is said to be
 * Wayland's, and with STALL_MS set its tenth swap blocks for that long. */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
#define NEXT(name) ((__typeof__(name) *)next(#name)) /* NOLINT(bugprone-macro-parentheses) */

typedef __eglMustCastToProperFunctionPointerType any_function;
/* Every query takes at most four integers or pointers. */
typedef uintptr_t query(uintptr_t, uintptr_t, uintptr_t, uintptr_t);

static unsigned queries, swaps;
static query *reals[24];

/* Past the hook's own dlsym. */
static void *next(const char *name)
{
    void *(*lookup)(void *, const char *) =
        (void *(*)(void *, const char *))dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    void *volatile found = lookup(RTLD_NEXT, name);
    return found;
}

/* clang-format off */
#define PLACES(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15) X(16) X(17) \
    X(18) X(19) X(20) X(21) X(22) X(23)
#define DEFINE_COUNTER(i) \
    static uintptr_t count_##i(uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d) { queries++; return reals[i](a, b, c, d); }
#define NAME_COUNTER(i) count_##i,
PLACES(DEFINE_COUNTER)
static query *const counters[] = {PLACES(NAME_COUNTER)};
/* clang-format on */

static any_function counted(any_function real)
{
    size_t i = 0;
    while (reals[i] && reals[i] != (query *)real) {
        if (++i == sizeof reals / sizeof *reals) {
            abort();
        }
    }
    reals[i] = (query *)real;
    return (any_function)counters[i];
}

EXPORTED any_function eglGetProcAddress(const char *procname)
{
    any_function real = NEXT(eglGetProcAddress)(procname);
    int asks = strncmp(procname, "glGet", 5) == 0 || strncmp(procname, "glIs", 4) == 0 ||
               strncmp(procname, "glCheck", 7) == 0;
    /* Only the game reads the error. */
    return real && asks && strcmp(procname, "glGetError") != 0 ? counted(real) : real;
}

EXPORTED EGLDisplay eglGetPlatformDisplay(EGLenum platform, void *native_display, const EGLAttrib *attrib_list)
{
    return NEXT(eglGetPlatformDisplay)(platform == EGL_PLATFORM_WAYLAND_KHR ? EGL_PLATFORM_X11_KHR : platform,
                                       native_display, attrib_list);
}

EXPORTED EGLBoolean eglSwapBuffers(EGLDisplay dpy, EGLSurface surface)
{
    const char *stall_ms = getenv("STALL_MS");
    printf("queries %u\n", queries);
    fflush(stdout);
    queries = 0;
    if (++swaps == 10 && stall_ms) {
        usleep((useconds_t)atoi(stall_ms) * 1000);
    }
    return NEXT(eglSwapBuffers)(dpy, surface);
}
