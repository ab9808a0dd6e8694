/* What the GLX and EGL handlers share: the recording, a crashcam_gl for each context, and facts about handles. */
#ifndef CRASHCAM_HOOKS_GL_CONTEXTS_H
#define CRASHCAM_HOOKS_GL_CONTEXTS_H

#include "hooks/gl/hooked.h"

/* Its functions are called by one thread at a time. */
typedef struct window_system {
    /* Finds the functions that the others need, beside the real swap function. */
    bool (*load)(function swap);
    void *(*current_context)(void);
    /* Whether the current context both draws to this surface and reads from it. */
    bool (*is_current)(uintptr_t surface);
    /* Fills in the size and the colour space. `picture->window` is the surface's X11 window, if one was noted. */
    void (*describe)(void *display, uintptr_t surface, crashcam_gl_picture *picture);
    crashcam_gl_loader get_proc_address;
    bool has_blind_swaps; /* on a surface with no X11 window: see sink_enter_blind_swap */

    function loaded_for;
    bool loaded;
} window_system;

/* Around the real swap. One that it makes in turn, as a layered driver or an overlay does, is not captured. */
void contexts_swap_begin(window_system *system, function swap, void *display, uintptr_t surface);
void contexts_swap_end(void);

/* A context can end with its display, unseen, and its handle come back: what we knew of it must go. */
void *contexts_created(void *context);
void contexts_ending(const window_system *system, void *context);

/* Keeps one number for a handle: a surface's X11 window, or a display's platform. 0 if none was noted. */
void contexts_note(uintptr_t handle, uint64_t value);
uint64_t contexts_noted(uintptr_t handle);

#endif
