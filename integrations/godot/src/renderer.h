/* The two ways to read the main viewport. Every call is for the render thread. */
#ifndef CRASHCAM_GODOT_RENDERER_H
#define CRASHCAM_GODOT_RENDERER_H

#include "crashcam.h"
#include "engine.h"

/* A frame that has just been drawn. */
typedef struct drawn_frame {
    variant texture; /* the viewport's, as the RenderingServer knows it */
    uint32_t width, height;
    uint32_t mask_count;
    crashcam_rect masks[CRASHCAM_MAX_MASKS];
} drawn_frame;

typedef struct renderer {
    bool (*open)(problem *why);
    void (*capture)(const drawn_frame *frame);
    /* In place of `capture` while nothing is drawn. */
    void (*idle)(void);
    void (*close)(void);
} renderer;

/* Compatibility. */
extern const renderer gl_renderer;
/* Forward+ and Mobile, on any graphics API. */
extern const renderer device_renderer;

#endif
