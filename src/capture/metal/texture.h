/* Judges the game's texture before Metal sees it: Metal answers misuse by ending the process. */
#ifndef CRASHCAM_CAPTURE_METAL_TEXTURE_H
#define CRASHCAM_CAPTURE_METAL_TEXTURE_H

#include "capture/metal/runtime.h"
#include "crashcam_metal.h"

typedef struct metal_source {
    metal_id texture;
    uint32_t width, height; /* of the picture */
    uint32_t color_space;   /* not the default */
    bool decodes_srgb;
} metal_source;

/* `picture` has a texture. */
crashcam_result metal_judge_texture(metal_id device, const crashcam_metal_picture *picture, metal_source *source,
                                    problem *why);

#endif
