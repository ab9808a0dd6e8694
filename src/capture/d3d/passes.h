/* The draws that turn a picture into NV12, worked out once for both Direct3D backends.
 *
 *     picture -> [halves ...] -> signal -> packed -> readback
 *
 * `signal` is the picture at the size of its box, tone-mapped. `packed` holds the bytes of NV12, four to a texel.
 * A picture over three times its box first goes through halves, each exactly twice the size of the next, so that
 * the means of their pixels add up to the exact mean of a canvas pixel. */
#ifndef CRASHCAM_CAPTURE_D3D_PASSES_H
#define CRASHCAM_CAPTURE_D3D_PASSES_H

#include "capture/d3d/shaders.h"
#include "sink/canvas.h"

#include <dxgiformat.h>

/* The textures of a backend. */
enum {
    D3D_PICTURE, /* the game's, or our copy of it */
    D3D_PACKED,
    D3D_SIGNAL,
    D3D_FIRST_HALF,
    D3D_TEXTURES = D3D_FIRST_HALF + 6 /* from 16,384 pixels down to 128 */
};

typedef struct d3d_extent {
    uint32_t width, height;
} d3d_extent;

typedef struct d3d_pass {
    d3d_shader shader;
    int source, target;
    d3d_extent from, to; /* the parts that are read and drawn */
    uint32_t top;        /* the target row at which `to` starts */
} d3d_pass;

typedef struct d3d_plan {
    d3d_pass passes[D3D_TEXTURES];
    size_t count;
    d3d_extent packed; /* the part of that texture to read back */
} d3d_plan;

/* `color_space` is a CRASHCAM_COLOR_SPACE_* value other than the default. */
d3d_plan d3d_plan_for(d3d_extent picture, uint32_t color_space, canvas_box box);

DXGI_FORMAT d3d_format_of_target(int texture);

/* The canvas alone decides these two. A half is exactly its pass's `to`: in a margin, an old infinity could lie in
 * reach of a tap. */
static inline bool d3d_is_fixed(int texture)
{
    return texture == D3D_PACKED || texture == D3D_SIGNAL;
}

/* A row of the packed texture is the canvas's stride. */
d3d_extent d3d_fixed_size(int texture, canvas c);
/* The NV12 in a readback of the packed texture. */
nv12_view d3d_packed_view(void *memory, size_t row_bytes, canvas_box box);

/* The cbuffer of convert.hlsl. */
typedef struct d3d_constants {
    float scale[4], frame[4];
} d3d_constants;

d3d_constants d3d_constants_for(const d3d_pass *pass, d3d_extent source_texture);

#endif
