/* The handlers of the GLX functions. */
#include "hooks/gl/contexts.h"

enum { GLX_WIDTH = 0x801d, GLX_HEIGHT = 0x801e };

static struct {
    glXGetProcAddress_type *get_proc_address;
    void *(*current_context)(void);
    XID (*current_drawable)(void);
    XID (*current_read_drawable)(void);
    void (*query_drawable)(void *display, XID drawable, int attribute, unsigned *value);
} glx;

static bool load(function swap)
{
    glx.get_proc_address = (glXGetProcAddress_type *)hook_find_near(swap, "glXGetProcAddressARB");
    glx.current_context = (void *(*)(void))hook_find_near(swap, "glXGetCurrentContext");
    glx.current_drawable = (XID(*)(void))hook_find_near(swap, "glXGetCurrentDrawable");
    glx.current_read_drawable = (XID(*)(void))hook_find_near(swap, "glXGetCurrentReadDrawable");
    glx.query_drawable = (void (*)(void *, XID, int, unsigned *))hook_find_near(swap, "glXQueryDrawable");
    return glx.get_proc_address && glx.current_context && glx.current_drawable && glx.current_read_drawable &&
           glx.query_drawable;
}

static void *current_context(void)
{
    return glx.current_context();
}

static bool is_current(uintptr_t drawable)
{
    return drawable && glx.current_drawable() == drawable && glx.current_read_drawable() == drawable;
}

static void describe(void *display, uintptr_t drawable, crashcam_gl_picture *picture)
{
    glx.query_drawable(display, drawable, GLX_WIDTH, &picture->width);
    glx.query_drawable(display, drawable, GLX_HEIGHT, &picture->height);
    /* Without glXCreateWindow, the drawable is the window itself. */
    picture->window = picture->window ? picture->window : drawable;
    picture->window_kind = CRASHCAM_WINDOW_X11;
}

static function get_proc_address(const char *name)
{
    return glx.get_proc_address(name);
}

static window_system glx_system = {.load = load,
                                   .current_context = current_context,
                                   .is_current = is_current,
                                   .describe = describe,
                                   .get_proc_address = get_proc_address};

function on_glXGetProcAddress(glXGetProcAddress_type *real, const char *name)
{
    return hook_route(name, real(name));
}

function on_glXGetProcAddressARB(glXGetProcAddressARB_type *real, const char *name)
{
    return on_glXGetProcAddress(real, name);
}

void on_glXSwapBuffers(glXSwapBuffers_type *real, void *display, XID drawable)
{
    contexts_swap_begin(&glx_system, (function)real, display, drawable);
    real(display, drawable);
    contexts_swap_end();
}

int64_t on_glXSwapBuffersMscOML(glXSwapBuffersMscOML_type *real, void *display, XID drawable, int64_t target,
                                int64_t divisor, int64_t rest)
{
    contexts_swap_begin(&glx_system, (function)real, display, drawable);
    int64_t result = real(display, drawable, target, divisor, rest);
    contexts_swap_end();
    return result;
}

XID on_glXCreateWindow(glXCreateWindow_type *real, void *display, void *config, XID window, const int *attributes)
{
    XID drawable = real(display, config, window, attributes);
    contexts_note(drawable, window);
    return drawable;
}

void *on_glXCreateContext(glXCreateContext_type *real, void *display, void *visual, void *share, int direct)
{
    return contexts_created(real(display, visual, share, direct));
}

void *on_glXCreateNewContext(glXCreateNewContext_type *real, void *display, void *config, int type, void *share,
                             int direct)
{
    return contexts_created(real(display, config, type, share, direct));
}

void *on_glXCreateContextWithConfigSGIX(glXCreateContextWithConfigSGIX_type *real, void *display, void *config,
                                        int type, void *share, int direct)
{
    return on_glXCreateNewContext(real, display, config, type, share, direct);
}

void *on_glXCreateContextAttribsARB(glXCreateContextAttribsARB_type *real, void *display, void *config,
                                    void *share, int direct, const int *attributes)
{
    return contexts_created(real(display, config, share, direct, attributes));
}

void on_glXDestroyContext(glXDestroyContext_type *real, void *display, void *context)
{
    contexts_ending(&glx_system, context);
    real(display, context);
}
