/* The geometry of the one fixed NV12 canvas: where a picture lands on it, and what a mask covers there. */
#ifndef CRASHCAM_SINK_CANVAS_H
#define CRASHCAM_SINK_CANVAS_H

#include "crashcam.h"

/* `height` rows of luma, then `height / 2` rows of interleaved Cb and Cr, all `stride` bytes apart.
 * BT.709, limited range; a chroma sample is the mean of its four pixels. */
typedef struct canvas {
    uint32_t width, height; /* even */
    uint32_t stride;        /* a multiple of 256, which every graphics API accepts as a row pitch */
} canvas;

/* In canvas pixels. All four are even. */
typedef struct canvas_box {
    uint16_t x, y, width, height;
} canvas_box;

/* NV12 rows, wherever they are. Both pointers are to the top left of a box. */
typedef struct nv12_view {
    uint8_t *luma, *chroma;
    ptrdiff_t luma_stride, chroma_stride;
} nv12_view;

static inline size_t canvas_bytes(canvas c)
{
    return (size_t)c.stride * c.height / 2 * 3;
}

/* The largest centred box with the picture's aspect; at least 2 by 2. */
canvas_box canvas_fit(canvas c, uint32_t picture_width, uint32_t picture_height);

/* The most picture pixels that one pixel of the box touches along an axis. */
uint32_t canvas_reach(uint32_t picture_side, uint32_t box_side);

/* Every canvas pixel that the masked source pixels can colour, through the filter or through chroma, and two
 * more on each side. Empty if the mask misses the picture. `mask` must be finite. */
canvas_box canvas_cover(canvas_box picture, uint32_t picture_width, uint32_t picture_height, crashcam_rect mask);

nv12_view canvas_view(canvas c, uint8_t *memory, canvas_box box);
void canvas_black_out(canvas c, uint8_t *memory, canvas_box box);
void canvas_black_out_around(canvas c, uint8_t *memory, canvas_box box);

/* Copies `source` into `box`. What lies under a mask is written as black and is never copied. */
void canvas_copy_masked(canvas c, uint8_t *memory, canvas_box box, nv12_view source, const canvas_box *masks,
                        size_t mask_count);

#endif
