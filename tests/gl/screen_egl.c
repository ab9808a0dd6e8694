/* The test game on EGL. */
#include "gl/egl_context.h"
#include "gl/screen.h"

static EGLDisplay display;
static EGLConfig config;
static screen_request wanted;

static VisualID open_egl(Display *x11, const screen_request *request)
{
    wanted = *request;
    egl_request version = egl_request_for(wanted.version);
    EGLenum platform = wanted.says_wayland ? EGL_PLATFORM_WAYLAND_KHR : EGL_PLATFORM_X11_KHR;
    display = wanted.newer_calls || wanted.says_wayland ? WINDOW(eglGetPlatformDisplay)(platform, x11, NULL)
                                                        : WINDOW(eglGetDisplay)((EGLNativeDisplayType)x11);
    CHECK(WINDOW(eglInitialize)(display, NULL, NULL) && WINDOW(eglBindAPI)(version.api));
    const EGLint attributes[] = {EGL_RENDERABLE_TYPE, version.renderable, EGL_RED_SIZE, wanted.bits,
                                 EGL_SAMPLES,         wanted.samples,     EGL_NONE};
    EGLint count = 0;
    EGLint visual = 0;
    CHECK(WINDOW(eglChooseConfig)(display, attributes, &config, 1, &count) && count == 1);
    CHECK(WINDOW(eglGetConfigAttrib)(display, config, EGL_NATIVE_VISUAL_ID, &visual));
    return (VisualID)visual;
}

static uintptr_t make_surface(Window window)
{
    const EGLint attributes[] = {wanted.srgb ? EGL_GL_COLORSPACE : EGL_NONE, EGL_GL_COLORSPACE_SRGB, EGL_NONE};
    return (uintptr_t)(wanted.newer_calls ? WINDOW(eglCreatePlatformWindowSurface)(display, config, &window, NULL)
                                          : WINDOW(eglCreateWindowSurface)(display, config, window, attributes));
}

static void destroy_surface(uintptr_t surface)
{
    CHECK(WINDOW(eglDestroySurface)(display, (EGLSurface)surface));
}

static void *make_context(void)
{
    egl_request request = egl_request_for(wanted.version);
    return WINDOW(eglCreateContext)(display, config, EGL_NO_CONTEXT, request.attributes);
}

static void destroy_context(void *context)
{
    CHECK(WINDOW(eglDestroyContext)(display, context));
}

static void make_current(uintptr_t surface, void *context)
{
    CHECK(WINDOW(eglMakeCurrent)(display, (EGLSurface)surface, (EGLSurface)surface, context));
}

static void swap(uintptr_t surface)
{
    if (wanted.newer_calls) {
        PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap_with_damage =
            (PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC)test_gl_function("eglSwapBuffersWithDamageKHR");
        CHECK(swap_with_damage(display, (EGLSurface)surface, NULL, 0));
    } else {
        CHECK(WINDOW(eglSwapBuffers)(display, (EGLSurface)surface));
    }
    CHECK(WINDOW(eglGetError)() == EGL_SUCCESS);
}

const window_api egl_api = {"libEGL.so.1", "eglGetProcAddress", open_egl,     make_surface, destroy_surface,
                            make_context,  destroy_context,     make_current, swap};
