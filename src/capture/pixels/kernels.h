/* The inner loops, one table for each instruction set. convert.c chains them, two canvas rows at a time:
 *
 *     8-bit sRGB at 1:1, 3:2, 2:1, 3:1   shrink
 *     other 8-bit and 10-bit sRGB        blend8 or blend10 -> squeeze -> shrink at 1:1
 *     everything else                    blend_packed or blend_half -> squeeze_float -> tone.h -> shrink at 1:1
 *
 * A blend filters down the rows, and a squeeze across the columns.
 *
 * No pointer needs any alignment. No kernel touches a byte outside the picture's rows or the canvas box. */
#ifndef CRASHCAM_CAPTURE_PIXELS_KERNELS_H
#define CRASHCAM_CAPTURE_PIXELS_KERNELS_H

#include "capture/colour_maths.h"
#include "capture/pixels/formats.h"
#include "capture/pixels/pixels.h"
#include "capture/pixels/taps.h"

#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC) && !defined(PIXELS_WITHOUT_AVX2)
#define PIXELS_AVX2
#elif defined(__aarch64__) || defined(_M_ARM64)
#define PIXELS_NEON
#endif

/* Narrower rows go to the portable kernels, so that a SIMD kernel can end a row with a whole block that
 * overlaps the one before. */
#define PIXELS_MIN_SIMD_WIDTH 32

/* The start of the block at `x`, moved back if it would overrun the row. */
static inline size_t pixels_block_at(size_t x, size_t block, size_t width)
{
    return x + block <= width ? x : width - block;
}

/* The source rows under one canvas row. The rows that come next lie `ahead` bytes on, for prefetching. It is 0 at
 * the end of the picture: on some CPUs each prefetch from an unmapped page costs a walk of the page tables. */
typedef struct pixels_rows {
    const uint8_t *top;
    ptrdiff_t stride, ahead;
    size_t count, width;
    const float *weights;
    const uint16_t *fixed_weights;
} pixels_rows;

static inline const uint8_t *pixels_row(const pixels_rows *rows, size_t index)
{
    return rows->top + (ptrdiff_t)index * rows->stride;
}

/* The rows under two canvas rows, of four bytes a pixel. Green is the second byte and the fourth is ignored. */
typedef struct pixels_pair {
    const uint8_t *top;
    ptrdiff_t stride, ahead;
    size_t width; /* on the canvas */
    bool red_first;
} pixels_pair;

/* Two neighbouring canvas rows of floats, by row, then by red, green and blue. */
typedef struct pixels_planes {
    float *rows[2][3];
} pixels_planes;

/* Writes two rows of luma and one of chroma, from as many rows as its ratio takes. */
typedef void pixels_shrink(const pixels_pair *pair, nv12_view out);

/* Gives each channel as its 8-bit value times 1 << PIXELS_FRACTION_BITS, four to a pixel, in the source's order:
 * the sum of the high halves of (the code at the top of 16 bits) times (the row's fixed weight). */
#define PIXELS_FRACTION_BITS 7
typedef void pixels_blend(const pixels_rows *rows, uint16_t *out);

/* What blend_half gives for infinity, and for NaN and minus infinity. They are finite, so a zero weight cancels
 * them, and so far apart that where both meet the result is black, as their true sum, NaN, would be. */
#define PIXELS_FLOAT_MOST 1e18f
#define PIXELS_FLOAT_LEAST (-1e30f)

/* Calls `body(in, columns, count, out)` so that the usual counts of taps are constants, and its loop unrolls. */
#define PIXELS_WITH_CONSTANT_TAPS(body, in, columns, out) \
    ((columns).count == 2   ? body(in, columns, 2, out)   \
     : (columns).count == 4 ? body(in, columns, 4, out)   \
                            : body(in, columns, (columns).count, out))

enum { PIXELS_1_TO_1, PIXELS_3_TO_2, PIXELS_2_TO_1, PIXELS_3_TO_1, PIXELS_RATIO_COUNT };

typedef struct pixels_kernels {
    const char *name;
    pixels_shrink *shrink[PIXELS_RATIO_COUNT]; /* all but the first may be null */
    pixels_blend *blend8, *blend10;
    void (*squeeze)(uint16_t *const in[2], const taps_columns *columns, uint8_t *const out[2]);
    /* These two give four floats a pixel: red, green, blue and any finite number. */
    void (*blend_packed)(const pixels_rows *rows, const pixels_layout *layout, float *out);
    void (*blend_half)(const pixels_rows *rows, float *out);
    void (*squeeze_float)(float *const in[2], const taps_columns *columns, const pixels_planes *out);
} pixels_kernels;

extern const pixels_kernels pixels_portable_kernels, pixels_avx2_kernels, pixels_neon_kernels;

/* The tables that this CPU can run, best first. Null after the last, which is the portable one. */
const pixels_kernels *pixels_kernels_at(size_t rank);

/* As pixels_converter_create, which takes the best. */
pixels_converter *pixels_converter_create_with(canvas c, const pixels_kernels *kernels);

/* A rounding multiplication by this, in 15 bits, divides a sum of `count` bytes by `count`. */
#define PIXELS_INVERSE(count) ((32768 + (count) / 2) / (count))

/* The factors of colour_maths.h as integers: what one step of a channel adds to `formula`, times 1 << bits. */
#define PIXELS_FACTOR(formula, r, g, b, bits) \
    ((int)((formula(r, g, b) - formula(0, 0, 0)) * (1 << (bits)) + 65536.5) - 65536)

enum {
    /* Few enough bits for products of bytes; the error is at most a third of a step. */
    PIXELS_Y_BITS = 8,
    PIXELS_Y_BIAS = (16 << PIXELS_Y_BITS) + (1 << (PIXELS_Y_BITS - 1)),
    /* Chroma is made from the sums of red - green and blue - green over four pixels, so grey has none. */
    PIXELS_C_BITS = 15,
    PIXELS_C_SHIFT = PIXELS_C_BITS + 2,
    PIXELS_C_BIAS = (128 << PIXELS_C_SHIFT) + (1 << (PIXELS_C_SHIFT - 1))
};

/* For the first, second and third byte of a pixel. */
typedef struct pixels_factors {
    int y_first, y_green, y_third;
    int cb_first, cb_third;
    int cr_first, cr_third;
} pixels_factors;

static inline pixels_factors pixels_factors_of(bool red_first)
{
    double red = red_first ? 1 : 0;
    double blue = 1 - red;
    return (pixels_factors){.y_first = PIXELS_FACTOR(COLOUR_Y, red, 0, blue, PIXELS_Y_BITS),
                            .y_green = PIXELS_FACTOR(COLOUR_Y, 0, 1, 0, PIXELS_Y_BITS),
                            .y_third = PIXELS_FACTOR(COLOUR_Y, blue, 0, red, PIXELS_Y_BITS),
                            .cb_first = PIXELS_FACTOR(COLOUR_CB, red, 0, blue, PIXELS_C_BITS),
                            .cb_third = PIXELS_FACTOR(COLOUR_CB, blue, 0, red, PIXELS_C_BITS),
                            .cr_first = PIXELS_FACTOR(COLOUR_CR, red, 0, blue, PIXELS_C_BITS),
                            .cr_third = PIXELS_FACTOR(COLOUR_CR, blue, 0, red, PIXELS_C_BITS)};
}

#endif
