/* The handlers of the EGL functions. Our EGL calls come before the real one, which then sets eglGetError anew. */
#include "hooks/gl/contexts.h"

enum {
    EGL_HEIGHT = 0x3056,
    EGL_WIDTH = 0x3057,
    EGL_DRAW = 0x3059,
    EGL_READ = 0x305a,
    EGL_GL_COLORSPACE = 0x309d,
    EGL_PLATFORM_X11 = 0x31d5,
    EGL_PLATFORM_XCB = 0x31dc,
    EGL_GL_COLORSPACE_BT2020_PQ = 0x3340,
    EGL_GL_COLORSPACE_SCRGB_LINEAR = 0x3350
};

/* The protocol keeps the top three bits of an X11 id clear. */
#define LAST_XID 0x1fffffffu

static struct {
    function swap;
    eglGetProcAddress_type *get_proc_address;
    void *(*current_context)(void);
    void *(*current_surface)(int which);
    EGLBoolean (*query_surface)(void *display, void *surface, int attribute, int *value);
} egl;

static bool load(function swap)
{
    egl.swap = swap;
    egl.get_proc_address = (eglGetProcAddress_type *)hook_find_near(swap, "eglGetProcAddress");
    egl.current_context = (void *(*)(void))hook_find_near(swap, "eglGetCurrentContext");
    egl.current_surface = (void *(*)(int))hook_find_near(swap, "eglGetCurrentSurface");
    egl.query_surface = (EGLBoolean(*)(void *, void *, int, int *))hook_find_near(swap, "eglQuerySurface");
    return egl.get_proc_address && egl.current_context && egl.current_surface && egl.query_surface;
}

static void *current_context(void)
{
    return egl.current_context();
}

static bool is_current(uintptr_t surface)
{
    return surface && (uintptr_t)egl.current_surface(EGL_DRAW) == surface &&
           (uintptr_t)egl.current_surface(EGL_READ) == surface;
}

static uint32_t surface_fact(void *display, uintptr_t surface, int attribute)
{
    int value = 0;
    return egl.query_surface(display, (void *)surface, attribute, &value) ? (uint32_t)value : 0;
}

static void describe(void *display, uintptr_t surface, crashcam_gl_picture *picture)
{
    picture->width = surface_fact(display, surface, EGL_WIDTH);
    picture->height = surface_fact(display, surface, EGL_HEIGHT);
    uint32_t space = surface_fact(display, surface, EGL_GL_COLORSPACE);
    picture->color_space = space == EGL_GL_COLORSPACE_BT2020_PQ      ? CRASHCAM_COLOR_SPACE_PQ
                           : space == EGL_GL_COLORSPACE_SCRGB_LINEAR ? CRASHCAM_COLOR_SPACE_SCRGB
                                                                     : CRASHCAM_COLOR_SPACE_SRGB;
    picture->window_kind = picture->window ? CRASHCAM_WINDOW_X11 : CRASHCAM_WINDOW_OTHER;
    picture->window = picture->window ? picture->window : surface;
}

/* Before EGL 1.5, eglGetProcAddress need not give the core functions. */
static function get_proc_address(const char *name)
{
    function found = egl.get_proc_address(name);
    return found ? found : hook_find_near(egl.swap, name);
}

static window_system egl_system = {.load = load,
                                   .current_context = current_context,
                                   .is_current = is_current,
                                   .describe = describe,
                                   .get_proc_address = get_proc_address,
                                   .has_blind_swaps = true};

function on_eglGetProcAddress(eglGetProcAddress_type *real, const char *name)
{
    return on_glXGetProcAddress(real, name);
}

EGLBoolean on_eglSwapBuffers(eglSwapBuffers_type *real, void *display, void *surface)
{
    contexts_swap_begin(&egl_system, (function)real, display, (uintptr_t)surface);
    EGLBoolean result = real(display, surface);
    contexts_swap_end();
    return result;
}

EGLBoolean on_eglSwapBuffersWithDamageKHR(eglSwapBuffersWithDamageKHR_type *real, void *display, void *surface,
                                          const int *areas, int count)
{
    contexts_swap_begin(&egl_system, (function)real, display, (uintptr_t)surface);
    EGLBoolean result = real(display, surface, areas, count);
    contexts_swap_end();
    return result;
}

EGLBoolean on_eglSwapBuffersWithDamageEXT(eglSwapBuffersWithDamageEXT_type *real, void *display, void *surface,
                                          const int *areas, int count)
{
    return on_eglSwapBuffersWithDamageKHR(real, display, surface, areas, count);
}

void *on_eglGetPlatformDisplay(eglGetPlatformDisplay_type *real, unsigned platform, void *native,
                               const void *attributes)
{
    void *display = real(platform, native, attributes);
    contexts_note((uintptr_t)display, platform);
    return display;
}

void *on_eglGetPlatformDisplayEXT(eglGetPlatformDisplayEXT_type *real, unsigned platform, void *native,
                                  const void *attributes)
{
    return on_eglGetPlatformDisplay(real, platform, native, attributes);
}

void *on_eglCreateWindowSurface(eglCreateWindowSurface_type *real, void *display, void *config, uintptr_t window,
                                const void *attributes)
{
    /* eglGetDisplay names no platform. On the others, a window is an address. */
    uint64_t platform = contexts_noted((uintptr_t)display);
    bool x11 = platform ? platform == EGL_PLATFORM_X11 || platform == EGL_PLATFORM_XCB : window <= LAST_XID;
    void *surface = real(display, config, window, attributes);
    contexts_note((uintptr_t)surface, x11 ? window : 0);
    return surface;
}

void *on_eglCreatePlatformWindowSurface(eglCreatePlatformWindowSurface_type *real, void *display, void *config,
                                        void *window, const void *attributes)
{
    uint64_t platform = contexts_noted((uintptr_t)display);
    void *surface = real(display, config, window, attributes);
    if (surface && platform == EGL_PLATFORM_X11) {
        contexts_note((uintptr_t)surface, *(const XID *)window);
    } else if (surface) {
        contexts_note((uintptr_t)surface, platform == EGL_PLATFORM_XCB ? *(const uint32_t *)window : 0);
    }
    return surface;
}

void *on_eglCreatePlatformWindowSurfaceEXT(eglCreatePlatformWindowSurfaceEXT_type *real, void *display,
                                           void *config, void *window, const void *attributes)
{
    return on_eglCreatePlatformWindowSurface(real, display, config, window, attributes);
}

void *on_eglCreateContext(eglCreateContext_type *real, void *display, void *config, void *share,
                          const int *attributes)
{
    return contexts_created(real(display, config, share, attributes));
}

EGLBoolean on_eglDestroyContext(eglDestroyContext_type *real, void *display, void *context)
{
    contexts_ending(&egl_system, context);
    return real(display, context);
}
