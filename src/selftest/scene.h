/* The known scene. Two rows of colour patches stand above a bar of cells, of which frame N has the first N lit.
 * In some frames one patch is masked. Every edge is on a macroblock of the canvas. */
#ifndef CRASHCAM_SELFTEST_SCENE_H
#define CRASHCAM_SELFTEST_SCENE_H

#include "crashcam.h"

enum {
    SCENE_WIDTH = 1920,
    SCENE_HEIGHT = 1080,
    SCENE_STRIDE = SCENE_WIDTH * 4,
    SCENE_BYTES = SCENE_STRIDE * SCENE_HEIGHT,
    SCENE_CANVAS_WIDTH = 1280,
    SCENE_CANVAS_HEIGHT = 720,
    SCENE_PATCHES = 16,
    SCENE_SECRET_PATCH = 10,
    SCENE_LAST_FRAME = 10 /* frame 0 is shown until the capture has warmed up */
};

typedef struct scene_area {
    uint32_t x, y, width, height;
} scene_area;

typedef struct scene_patch {
    const char *name;
    uint8_t rgb[3];
} scene_patch;

extern const scene_patch scene_patches[SCENE_PATCHES];

scene_area scene_patch_area(uint32_t patch);
/* The cell that this frame lights, from 1. */
scene_area scene_cell_area(uint32_t frame);
bool scene_is_masked(uint32_t frame);
crashcam_rect scene_mask(void);

/* Fills SCENE_BYTES with frame 0, in RGBA. */
void scene_draw(uint8_t *rgba);

/* A frame is made from the one before by copying an area of frame 0 to a place. So the source never changes, and
 * no API needs a shader or has to wait before it draws. */
typedef struct scene_stroke {
    scene_area from;
    uint32_t x, y;
} scene_stroke;

scene_stroke scene_stroke_of(uint32_t frame);

#endif
