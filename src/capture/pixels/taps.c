/* The weights of the area filter. A source pixel is `target` units long and a canvas pixel `source` units, so
 * every edge is a whole number; 16384 times 4096 fits 32 bits. */
#include "capture/pixels/taps.h"

#include <string.h>

taps_span taps_span_of(taps_axis axis, uint32_t index)
{
    uint32_t first = index * axis.source / axis.target;
    uint32_t last = ((index + 1) * axis.source - 1) / axis.target;
    return (taps_span){first, last - first + 1};
}

void taps_weigh(taps_axis axis, uint32_t index, uint32_t total, float *weights, uint16_t *fixed_weights)
{
    uint32_t edge = axis.target - index * axis.source % axis.target;
    uint32_t covered = 0;
    uint32_t given = 0;
    for (size_t tap = 0; covered < axis.source; tap++, edge += axis.target) {
        uint32_t end = edge < axis.source ? edge : axis.source;
        /* Rounding the running sum, not each weight, keeps the errors from adding up. */
        uint32_t due = (end * total + axis.source / 2) / axis.source;
        weights[tap] = (float)(end - covered) / (float)axis.source;
        fixed_weights[tap] = (uint16_t)(due - given);
        covered = end;
        given = due;
    }
}

size_t taps_most_weights(taps_axis largest)
{
    /* A column has under source / target + 3 taps, and padding at most doubles the number of columns. */
    return 2 * (size_t)largest.source + 3 * ((size_t)largest.target + TAPS_COLUMN_BLOCK);
}

static uint32_t widest_span(taps_axis axis)
{
    uint32_t widest = 0;
    for (uint32_t x = 0; x < axis.target; x++) {
        uint32_t count = taps_span_of(axis, x).count;
        widest = count > widest ? count : widest;
    }
    return widest;
}

void taps_plan_columns(taps_axis axis, taps_columns *columns)
{
    uint32_t count = (widest_span(axis) + 1) & ~1u;
    uint32_t width = (axis.target + TAPS_COLUMN_BLOCK - 1) / TAPS_COLUMN_BLOCK * TAPS_COLUMN_BLOCK;
    columns->count = count;
    columns->width = width;
    memset(columns->first, 0, width * sizeof *columns->first);
    memset(columns->weights, 0, (size_t)width * count * sizeof *columns->weights);
    memset(columns->fixed_weights, 0, (size_t)width * count * sizeof *columns->fixed_weights);
    for (uint32_t x = 0; x < axis.target; x++) {
        uint32_t first = taps_span_of(axis, x).first;
        /* At the right edge the zero weights go first. */
        uint32_t lead = first + count > axis.source ? first + count - axis.source : 0;
        size_t at = (size_t)x * count + lead;
        columns->first[x] = first - lead;
        taps_weigh(axis, x, 1u << TAPS_COLUMN_BITS, columns->weights + at, columns->fixed_weights + at);
    }
}
