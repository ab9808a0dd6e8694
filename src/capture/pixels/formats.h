/* Where each pixel format keeps its channels. */
#ifndef CRASHCAM_CAPTURE_PIXELS_FORMATS_H
#define CRASHCAM_CAPTURE_PIXELS_FORMATS_H

#include "crashcam.h"

typedef struct pixels_layout {
    uint8_t bytes;     /* of a pixel, which is read as one little-endian number */
    uint8_t bits;      /* of a channel; 16 means a half float */
    uint8_t shifts[3]; /* of red, green and blue */
} pixels_layout;

enum { PIXELS_FORMAT_COUNT = CRASHCAM_FORMAT_RGBA16F + 1 };

static inline const pixels_layout *pixels_layout_of(uint32_t format)
{
    static const pixels_layout layouts[PIXELS_FORMAT_COUNT] = {
        [CRASHCAM_FORMAT_BGRA8] = {.bytes = 4, .bits = 8, .shifts = {16, 8, 0}},
        [CRASHCAM_FORMAT_RGBA8] = {.bytes = 4, .bits = 8, .shifts = {0, 8, 16}},
        [CRASHCAM_FORMAT_RGB10A2] = {.bytes = 4, .bits = 10, .shifts = {0, 10, 20}},
        [CRASHCAM_FORMAT_BGR10A2] = {.bytes = 4, .bits = 10, .shifts = {20, 10, 0}},
        [CRASHCAM_FORMAT_RGBA16F] = {.bytes = 8, .bits = 16, .shifts = {0, 16, 32}},
    };
    return &layouts[format];
}

/* For the formats of four bytes. */
static inline int32_t pixels_channel_mask(const pixels_layout *layout, size_t channel)
{
    return ((1 << layout->bits) - 1) << layout->shifts[channel];
}

#endif
