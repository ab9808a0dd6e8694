/* Another preloaded library, as Steam's or MangoHud is. At each swap it says "overlay" and draws a magenta block.
 * It finds the real swap by RTLD_NEXT, or with OVERLAY_OPENS_GL set, by opening the library. It also stands in for
 * dlsym, to reach a game that does not link GL. */
#include <GL/glx.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

static void *true_dlsym(void *handle, const char *name)
{
    void *(*lookup)(void *, const char *) =
        (void *(*)(void *, const char *))dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    void *volatile found = lookup(handle, name);
    return found;
}

static void swap(Display *display, GLXDrawable drawable)
{
    void *gl = dlopen("libGL.so.1", RTLD_LAZY);
    ((void (*)(int, int, int, int))true_dlsym(gl, "glScissor"))(0, 0, 200, 100);
    ((void (*)(float, float, float, float))true_dlsym(gl, "glClearColor"))(1, 0, 1, 1);
    ((void (*)(unsigned))true_dlsym(gl, "glClear"))(GL_COLOR_BUFFER_BIT);
    puts("overlay");
    fflush(stdout);
    void *scope = getenv("OVERLAY_OPENS_GL") ? gl : RTLD_NEXT;
    ((void (*)(Display *, GLXDrawable))true_dlsym(scope, "glXSwapBuffers"))(display, drawable);
}

/* Were RTLD_NEXT taken to start from a hook before this library, this would call itself for ever. */
EXPORTED Display *XOpenDisplay(const char *name)
{
    void *scope = getenv("OVERLAY_OPENS_GL") ? dlopen("libX11.so.6", RTLD_LAZY) : RTLD_NEXT;
    return ((Display * (*)(const char *)) dlsym(scope, "XOpenDisplay"))(name);
}

EXPORTED void glXSwapBuffers(Display *display, GLXDrawable drawable)
{
    swap(display, drawable);
}

EXPORTED void *dlsym(void *restrict handle, const char *restrict name)
{
    return strcmp(name, "glXSwapBuffers") == 0 ? (void *)swap : true_dlsym(handle, name);
}
