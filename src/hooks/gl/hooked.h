/* The functions of GLX and EGL that the hook stands in front of, and how it reaches the real ones. */
#ifndef CRASHCAM_HOOKS_GL_HOOKED_H
#define CRASHCAM_HOOKS_GL_HOOKED_H

#include "crashcam_gl.h"

#define EXPORTED __attribute__((visibility("default")))

typedef crashcam_gl_function function;
typedef unsigned long XID;
typedef unsigned EGLBoolean;

/* clang-format off */
#define HOOKED_FUNCTIONS(X) \
    X(function, glXGetProcAddress, (const char *name), (name)) \
    X(function, glXGetProcAddressARB, (const char *name), (name)) \
    X(void, glXSwapBuffers, (void *display, XID drawable), (display, drawable)) \
    X(int64_t, glXSwapBuffersMscOML, (void *display, XID drawable, int64_t target, int64_t divisor, int64_t rest), \
      (display, drawable, target, divisor, rest)) \
    X(XID, glXCreateWindow, (void *display, void *config, XID window, const int *attributes), \
      (display, config, window, attributes)) \
    X(void *, glXCreateContext, (void *display, void *visual, void *share, int direct), \
      (display, visual, share, direct)) \
    X(void *, glXCreateNewContext, (void *display, void *config, int type, void *share, int direct), \
      (display, config, type, share, direct)) \
    X(void *, glXCreateContextWithConfigSGIX, (void *display, void *config, int type, void *share, int direct), \
      (display, config, type, share, direct)) \
    X(void *, glXCreateContextAttribsARB, \
      (void *display, void *config, void *share, int direct, const int *attributes), \
      (display, config, share, direct, attributes)) \
    X(void, glXDestroyContext, (void *display, void *context), (display, context)) \
    X(function, eglGetProcAddress, (const char *name), (name)) \
    X(EGLBoolean, eglSwapBuffers, (void *display, void *surface), (display, surface)) \
    X(EGLBoolean, eglSwapBuffersWithDamageKHR, (void *display, void *surface, const int *areas, int count), \
      (display, surface, areas, count)) \
    X(EGLBoolean, eglSwapBuffersWithDamageEXT, (void *display, void *surface, const int *areas, int count), \
      (display, surface, areas, count)) \
    X(void *, eglGetPlatformDisplay, (unsigned platform, void *native, const void *attributes), \
      (platform, native, attributes)) \
    X(void *, eglGetPlatformDisplayEXT, (unsigned platform, void *native, const void *attributes), \
      (platform, native, attributes)) \
    X(void *, eglCreateWindowSurface, (void *display, void *config, uintptr_t window, const void *attributes), \
      (display, config, window, attributes)) \
    X(void *, eglCreatePlatformWindowSurface, (void *display, void *config, void *window, const void *attributes), \
      (display, config, window, attributes)) \
    X(void *, eglCreatePlatformWindowSurfaceEXT, \
      (void *display, void *config, void *window, const void *attributes), (display, config, window, attributes)) \
    X(void *, eglCreateContext, (void *display, void *config, void *share, const int *attributes), \
      (display, config, share, attributes)) \
    X(EGLBoolean, eglDestroyContext, (void *display, void *context), (display, context))

/* Each has a type, NAME_type, and a handler, on_NAME, which takes the real function before its arguments. */
#define SPREAD(...) __VA_ARGS__
#define DECLARE_HOOKED(result, name, parameters, arguments) \
    typedef result name##_type(SPREAD parameters); \
    result on_##name(name##_type *real, SPREAD parameters); /* NOLINT(bugprone-macro-parentheses) */
/* clang-format on */
HOOKED_FUNCTIONS(DECLARE_HOOKED)

/* ---- routes.c ---- */

bool hook_is_hooked(const char *name);
/* Whether `address` is the function that this library exports under `name`. */
bool hook_is_our_export(const char *name, function address);
/* What to give a caller that asked for `name` and would have got `real`. */
function hook_route(const char *name, function real);
/* The same in two steps, the first of which does not call the loader. */
function hook_route_unpinned(const char *name, function real);
void hook_pin_routes(void);

/* ---- imports.c ---- */

/* Leads to us the imports of a library that dlopen gave, and of those that came in with it. */
void hook_reroute_plugin(void *handle);

/* ---- dlsym.c ---- */

/* The C library's, and a call of it from this library. */
function hook_true_dlsym(void);
function hook_look_up(void *handle, const char *name);
/* For a rewritten import. Unlike our export, it leads on to a dlsym that was preloaded before us. */
void *hook_dlsym_in_front(void *handle, const char *name);

/* The definition that the program would use without us, or null. */
function hook_find_next(const char *name);
/* The same, but first from the library that holds `neighbour`: a process can have two EGLs, as with ANGLE. */
function hook_find_near(function neighbour, const char *name);
/* Keeps the library that holds `address` loaded, because we remember addresses in it. */
void hook_pin_library(function address);

#endif
