/* The test game on GLX. */
#include "gl/screen.h"

#include <GL/glx.h>

static Display *display;
static GLXFBConfig config;
static screen_request wanted;

static VisualID open_glx(Display *x11, const screen_request *request)
{
    display = x11;
    wanted = *request;
    const int attributes[] = {GLX_DOUBLEBUFFER,
                              True,
                              GLX_RED_SIZE,
                              wanted.bits,
                              GLX_SAMPLES,
                              wanted.samples,
                              wanted.srgb ? GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB : None,
                              True,
                              None};
    int count = 0;
    int visual = 0;
    GLXFBConfig *configs = WINDOW(glXChooseFBConfig)(display, DefaultScreen(display), attributes, &count);
    CHECK_THAT(count > 0, "GLX has no such configuration");
    config = configs[0];
    XFree(configs);
    WINDOW(glXGetFBConfigAttrib)(display, config, GLX_VISUAL_ID, &visual);
    return (VisualID)visual;
}

static uintptr_t make_surface(Window window)
{
    return wanted.newer_calls ? WINDOW(glXCreateWindow)(display, config, window, NULL) : window;
}

static void destroy_surface(uintptr_t surface)
{
    if (wanted.newer_calls) {
        WINDOW(glXDestroyWindow)(display, surface);
    }
}

static void *make_context(void)
{
    test_gl_version v = wanted.version;
    if (!v.es && !v.core) {
        return WINDOW(glXCreateNewContext)(display, config, GLX_RGBA_TYPE, NULL, True);
    }
    const int attributes[] = {GLX_CONTEXT_MAJOR_VERSION_ARB,
                              v.number / 10,
                              GLX_CONTEXT_MINOR_VERSION_ARB,
                              v.number % 10,
                              GLX_CONTEXT_PROFILE_MASK_ARB,
                              v.es ? GLX_CONTEXT_ES2_PROFILE_BIT_EXT : GLX_CONTEXT_CORE_PROFILE_BIT_ARB,
                              None};
    PFNGLXCREATECONTEXTATTRIBSARBPROC create =
        (PFNGLXCREATECONTEXTATTRIBSARBPROC)test_gl_function("glXCreateContextAttribsARB");
    return create(display, config, NULL, True, attributes);
}

static void destroy_context(void *context)
{
    WINDOW(glXDestroyContext)(display, context);
}

static void make_current(uintptr_t surface, void *context)
{
    CHECK(WINDOW(glXMakeContextCurrent)(display, surface, surface, context));
}

static void swap(uintptr_t surface)
{
    WINDOW(glXSwapBuffers)(display, surface);
}

const window_api glx_api = {"libGL.so.1", "glXGetProcAddressARB", open_glx,     make_surface, destroy_surface,
                            make_context, destroy_context,        make_current, swap};
