/* The two ways in which the conformance suite gives either Direct3D backend its pictures. */
#ifndef CRASHCAM_TESTS_WINDOWS_BACKEND_ROWS_H
#define CRASHCAM_TESTS_WINDOWS_BACKEND_ROWS_H

#include "conformance/backend.h"
#include "windows/com_check.h"

typedef struct texture_kind {
    bool sampleable;
    uint32_t margin; /* pixels to the right of the picture and below it */
    uint32_t slice, mip_levels;
} texture_kind;

static const texture_kind sampled = {.sampleable = true, .mip_levels = 1};
static const texture_kind awkward = {.margin = 5, .slice = 1, .mip_levels = 2};

static inline int run_rows(int count, char **arguments, conformance_backend row)
{
    row.formats = DXGI_PIXEL_FORMATS;
    row.has_srgb_images = true;
    conformance_backend rows[] = {row, row};
    rows[0].name = "sampled";
    rows[0].variant = &sampled;
    rows[1].name = "copied";
    rows[1].variant = &awkward;
    rows[1].brief = true;
    return conformance_main(count, arguments, rows, COUNT_OF(rows));
}

/* Either API's picture, but for its texture. */
#define PICTURE_FROM(pixels, kind)                                                              \
    .color_space = (pixels)->color_space, .width = (pixels)->width, .height = (pixels)->height, \
    .window = (pixels)->window, .window_kind = (pixels)->window_kind, .masks = (pixels)->masks, \
    .mask_count = (pixels)->mask_count, .array_slice = (kind)->slice

#endif
