/* How to dispatch compute.glsl, in Vulkan, OpenGL or Metal. All of this mirrors that file. */
#ifndef CRASHCAM_CAPTURE_COMPUTE_H
#define CRASHCAM_CAPTURE_COMPUTE_H

#include "sink/canvas.h"

/* The invocations in a group. */
enum { COMPUTE_GROUP_WIDTH = 32, COMPUTE_GROUP_HEIGHT = 2 };

typedef struct convert_constants {
    float picture_size[2];
    float ratio[2]; /* texels to a canvas pixel */
    uint32_t box_origin[2];
    uint32_t box_size[2];
    uint32_t reach[2]; /* the most texels that a canvas pixel touches */
    uint32_t row_words;
    uint32_t chroma_word; /* where the second plane starts */
    uint32_t color_space;
    uint32_t decodes_srgb; /* never with FILTERS */
} convert_constants;

typedef struct compute_plan {
    convert_constants constants;
    uint32_t groups_across, groups_down;
} compute_plan;

/* `color_space` is not the default. `decodes_srgb`: reading the picture gives light, not the stored values. */
static inline compute_plan compute_plan_for(canvas c, canvas_box box, uint32_t width, uint32_t height,
                                            uint32_t color_space, bool decodes_srgb)
{
    enum { WORD_PIXELS = 4, ACROSS = COMPUTE_GROUP_WIDTH * WORD_PIXELS, DOWN = COMPUTE_GROUP_HEIGHT * 2 };
    uint32_t row_words = c.stride / WORD_PIXELS;
    return (compute_plan){
        .constants = {.picture_size = {(float)width, (float)height},
                      .ratio = {(float)width / (float)box.width, (float)height / (float)box.height},
                      .box_origin = {box.x, box.y},
                      .box_size = {box.width, box.height},
                      .reach = {canvas_reach(width, box.width), canvas_reach(height, box.height)},
                      .row_words = row_words,
                      .chroma_word = row_words * c.height,
                      .color_space = color_space,
                      .decodes_srgb = decodes_srgb},
        .groups_across = (box.x % WORD_PIXELS + box.width + ACROSS - 1) / ACROSS,
        .groups_down = (box.height + DOWN - 1) / DOWN};
}

#endif
