/* The weights of the area filter, which is separable: first down the rows, then across the columns. */
#ifndef CRASHCAM_CAPTURE_PIXELS_TAPS_H
#define CRASHCAM_CAPTURE_PIXELS_TAPS_H

#include <stddef.h>
#include <stdint.h>

/* One direction of the picture, in pixels. Both are at least 2. */
typedef struct taps_axis {
    uint32_t source, target;
} taps_axis;

/* The source pixels that one canvas pixel covers. */
typedef struct taps_span {
    uint32_t first, count;
} taps_span;

taps_span taps_span_of(taps_axis axis, uint32_t index);

/* Writes the weights of that span twice: as floats whose sum is 1, and as integers whose sum is exactly `total`,
 * so that a flat area stays flat. */
void taps_weigh(taps_axis axis, uint32_t index, uint32_t total, float *weights, uint16_t *fixed_weights);

#define TAPS_COLUMN_BITS 14
#define TAPS_COLUMN_BLOCK 4

/* Every canvas column has `count` taps, an even number, made up with zero weights; all lie inside the source
 * row. Columns of zero weights make `width` a multiple of TAPS_COLUMN_BLOCK. */
typedef struct taps_columns {
    uint32_t width, count;
    uint32_t *first;         /* one a column */
    float *weights;          /* `count` a column */
    uint16_t *fixed_weights; /* likewise; their sum is 1 << TAPS_COLUMN_BITS */
} taps_columns;

/* How many weights the columns can have, for any axis within these sizes. */
size_t taps_most_weights(taps_axis largest);

/* Fills in `columns`, whose arrays are the caller's. */
void taps_plan_columns(taps_axis axis, taps_columns *columns);

#endif
