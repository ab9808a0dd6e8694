/* Filtered floats to 8-bit signal, through tables that are filled from colour_maths.h. */
#ifndef CRASHCAM_CAPTURE_PIXELS_TONE_H
#define CRASHCAM_CAPTURE_PIXELS_TONE_H

#include "crashcam.h"

enum {
    TONE_PQ_STEPS = 2048,
    /* Light is looked up by the top bits of its float: 256 steps an octave, from 2^-14, which is black, to 2^7. */
    TONE_STEP_BITS = 8,
    TONE_LOWEST_OCTAVE = -14,
    TONE_LIGHT_STEPS = (7 - TONE_LOWEST_OCTAVE) << TONE_STEP_BITS
};

/* Starts as zeros, and is filled by the first picture that needs it. */
typedef struct tone_tables {
    bool filled;
    uint8_t signal_of_light[TONE_LIGHT_STEPS];
    float light_of_pq[TONE_PQ_STEPS + 2];
} tone_tables;

/* From finite red, green and blue, which it overwrites, to bytes R, G, B and a fourth of no meaning. */
void tone_row(tone_tables *tables, uint32_t color_space, float *const planes[3], size_t width, uint8_t *out);

#endif
