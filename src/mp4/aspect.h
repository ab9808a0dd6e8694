/* The shape of a pixel, and the size at which a picture of such pixels is shown. */
#ifndef CRASHCAM_MP4_ASPECT_H
#define CRASHCAM_MP4_ASPECT_H

#include <stdint.h>

/* A pixel's width to its height. Two zeros mean square, as do any two that are equal. */
typedef struct pixel_aspect {
    uint32_t width, height;
} pixel_aspect;

typedef struct display_size {
    uint32_t width, height;
} display_size;

/* One side is stretched and neither shrinks, as in browsers. Even sides stay even. */
static inline display_size aspect_display_size(pixel_aspect pixel, uint32_t width, uint32_t height)
{
    if (pixel.width > pixel.height) {
        width = (width * pixel.width / pixel.height + 1) & ~1u;
    } else if (pixel.height > pixel.width) {
        height = (height * pixel.height / pixel.width + 1) & ~1u;
    }
    return (display_size){width, height};
}

#endif
