/* The compute pass of convert.metal. Every call needs an autorelease pool. */
#ifndef CRASHCAM_CAPTURE_METAL_PASS_H
#define CRASHCAM_CAPTURE_METAL_PASS_H

#include "capture/metal/texture.h"
#include "sink/canvas.h"

/* The caller releases the pipeline state. Null on failure. */
metal_id metal_pass_create(metal_id device, problem *why);

typedef struct metal_target {
    metal_id buffer; /* a whole canvas */
    canvas canvas;
    canvas_box box;
} metal_target;

/* False if nothing was encoded. */
bool metal_pass_encode(metal_id pipeline, metal_id commands, const metal_source *source, metal_target target);

#endif
