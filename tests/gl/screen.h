/* The test game's X11 windows and contexts, through GLX or EGL, reached in any of the ways that games do. */
#ifndef CRASHCAM_TESTS_GL_SCREEN_H
#define CRASHCAM_TESTS_GL_SCREEN_H

#include "games/game.h"
#include "gl/calls.h"

#include <X11/Xlib.h>

typedef struct screen_request {
    test_gl_version version;
    int samples, bits;
    bool srgb;
    bool newer_calls;  /* glXCreateWindow; eglGetPlatformDisplay and its surfaces, and swaps with damage */
    bool says_wayland; /* of its X11 display, to EGL; only driver_spy.c accepts that */
} screen_request;

typedef struct window_api {
    const char *library, *get_proc_address;
    VisualID (*open)(Display *display, const screen_request *request);
    uintptr_t (*make_surface)(Window window);
    void (*destroy_surface)(uintptr_t surface);
    void *(*make_context)(void);
    void (*destroy_context)(void *context);
    void (*make_current)(uintptr_t surface, void *context);
    void (*swap)(uintptr_t surface);
} window_api;

extern const window_api glx_api, egl_api;

/* A function of GLX or EGL, found as the game's --style says. */
crashcam_gl_function window_function(const char *name);
#ifdef LINKED_WITH_GL
#define WINDOW(name) name
#else
#define WINDOW(name) ((__typeof__(name) *)window_function(#name)) /* NOLINT(bugprone-macro-parentheses) */
#endif

#endif
