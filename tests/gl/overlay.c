/* Another preloaded library, as Steam's or MangoHud is. It says "overlay" at each swap. It finds the real swap by
 * RTLD_NEXT, or with OVERLAY_OPENS_GL set, by opening the library. */
#include <GL/glx.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPORTED __attribute__((visibility("default")))

/* Were RTLD_NEXT taken to start from a hook before this library, this would call itself for ever. */
EXPORTED Display *XOpenDisplay(const char *name)
{
    return ((Display * (*)(const char *)) dlsym(RTLD_NEXT, "XOpenDisplay"))(name);
}

EXPORTED void glXSwapBuffers(Display *display, GLXDrawable drawable)
{
    void *scope = getenv("OVERLAY_OPENS_GL") ? dlopen("libGL.so.1", RTLD_LAZY) : RTLD_NEXT;
    puts("overlay");
    fflush(stdout);
    ((void (*)(Display *, GLXDrawable))dlsym(scope, "glXSwapBuffers"))(display, drawable);
}
