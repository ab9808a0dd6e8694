/* The kernels in plain C, in loops that a compiler can vectorise. */
#include "capture/pixels/kernels.h"

#include <string.h>

static uint32_t word_at(const uint8_t *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* ---- NV12 ---- */

static void pack_luma(const uint8_t *in, size_t width, pixels_factors f, uint8_t *restrict out)
{
    for (size_t x = 0; x < width; x++) {
        uint32_t word = word_at(in + 4 * x);
        uint16_t sum = (uint16_t)(PIXELS_Y_BIAS + (word & 255) * f.y_first + (word >> 8 & 255) * f.y_green +
                                  (word >> 16 & 255) * f.y_third);
        out[x] = (uint8_t)(sum >> PIXELS_Y_BITS);
    }
}

static void pack_chroma(const uint8_t *upper, const uint8_t *lower, size_t width, pixels_factors f,
                        uint8_t *restrict out)
{
    for (size_t x = 0; x < width / 2; x++) {
        uint32_t outer = 0;
        uint32_t green = 0;
        for (size_t corner = 0; corner < 4; corner++) {
            uint32_t word = word_at((corner < 2 ? upper : lower) + 8 * x + 4 * (corner % 2));
            outer += word & 0xff00ff;
            green += word >> 8 & 255;
        }
        int16_t first = (int16_t)((int)(outer & 0xffff) - (int)green);
        int16_t third = (int16_t)((int)(outer >> 16) - (int)green);
        int cb = PIXELS_C_BIAS + first * (int16_t)f.cb_first + third * (int16_t)f.cb_third;
        int cr = PIXELS_C_BIAS + first * (int16_t)f.cr_first + third * (int16_t)f.cr_third;
        out[2 * x] = (uint8_t)(cb >> PIXELS_C_SHIFT);
        out[2 * x + 1] = (uint8_t)(cr >> PIXELS_C_SHIFT);
    }
}

static void pack(const pixels_pair *pair, nv12_view out)
{
    pixels_factors factors = pixels_factors_of(pair->red_first);
    for (ptrdiff_t row = 0; row < 2; row++) {
        pack_luma(pair->top + row * pair->stride, pair->width, factors, out.luma + row * out.luma_stride);
    }
    pack_chroma(pair->top, pair->top + pair->stride, pair->width, factors, out.chroma);
}

/* ---- Exact ratios ---- */

/* Adds up squares of pixels, two channels at a time in the halves of a word. */
static inline void shrink_whole(const uint8_t *top, ptrdiff_t stride, ptrdiff_t side, size_t width,
                                uint8_t *restrict out)
{
    const uint16_t area = (uint16_t)(side * side);
    for (size_t x = 0; x < width; x++, top += 4 * side) {
        uint32_t outer = area / 2 * 0x10001u;
        uint32_t inner = outer;
        for (ptrdiff_t row = 0; row < side; row++) {
            for (ptrdiff_t column = 0; column < side; column++) {
                uint32_t word = word_at(top + row * stride + 4 * column);
                outer += word & 0xff00ff;
                inner += word >> 8 & 0xff00ff;
            }
        }
        uint32_t mean = (uint32_t)((uint16_t)outer / area) | (uint32_t)((uint16_t)inner / area) << 8 |
                        (uint32_t)((uint16_t)(outer >> 16) / area) << 16;
        memcpy(out + 4 * x, &mean, sizeof mean);
    }
}

static inline void shrink(const pixels_pair *pair, ptrdiff_t side, nv12_view out)
{
    enum { CHUNK = 128 };
    uint8_t shrunk[2][4 * CHUNK];
    for (size_t x = 0; x < pair->width; x += CHUNK) {
        size_t count = pair->width - x < CHUNK ? pair->width - x : CHUNK;
        for (ptrdiff_t row = 0; row < 2; row++) {
            shrink_whole(pair->top + side * row * pair->stride + 4 * side * x, pair->stride, side, count,
                         shrunk[row]);
        }
        pack(&(pixels_pair){.top = (const uint8_t *)shrunk,
                            .stride = sizeof *shrunk,
                            .width = count,
                            .red_first = pair->red_first},
             (nv12_view){out.luma + x, out.chroma + x, out.luma_stride, out.chroma_stride});
    }
}

static void shrink_2_to_1(const pixels_pair *pair, nv12_view out)
{
    shrink(pair, 2, out);
}

static void shrink_3_to_1(const pixels_pair *pair, nv12_view out)
{
    shrink(pair, 3, out);
}

/* ---- Any ratio, in integers ---- */

static uint16_t high_half(uint16_t a, uint16_t b)
{
    return (uint16_t)((uint32_t)a * b >> 16);
}

static void blend8(const pixels_rows *rows, uint16_t *restrict out)
{
    const size_t count = 4 * rows->width;
    memset(out, 0, count * sizeof *out);
    for (size_t row = 0; row < rows->count; row++) {
        const uint8_t *in = pixels_row(rows, row);
        const uint16_t weight = rows->fixed_weights[row];
        for (size_t i = 0; i < count; i++) {
            out[i] += high_half((uint16_t)(in[i] << 8), weight);
        }
    }
}

static void blend10(const pixels_rows *rows, uint16_t *restrict out)
{
    const size_t width = rows->width;
    memset(out, 0, 4 * width * sizeof *out);
    for (size_t row = 0; row < rows->count; row++) {
        const uint8_t *in = pixels_row(rows, row);
        const uint16_t weight = rows->fixed_weights[row];
        for (size_t x = 0; x < width; x++) {
            uint32_t word = word_at(in + 4 * x);
            for (size_t c = 0; c < 4; c++) {
                out[4 * x + c] += high_half((uint16_t)(word >> 10 * c << 6), weight);
            }
        }
    }
}

static void squeeze(uint16_t *const in[2], const taps_columns *columns, uint8_t *const out[2])
{
    enum { SHIFT = TAPS_COLUMN_BITS + PIXELS_FRACTION_BITS };
    const taps_columns taps = *columns;
    for (size_t row = 0; row < 2; row++) {
        const uint16_t *weights = taps.fixed_weights;
        uint8_t *restrict pixel = out[row];
        for (size_t x = 0; x < taps.width; x++, pixel += 4) {
            const uint16_t *from = in[row] + 4 * taps.first[x];
            /* A sum needs 29 bits, so two channels share a multiplication. */
            uint64_t pair = UINT64_C(0x100000001) << (SHIFT - 1);
            uint32_t third = 1u << (SHIFT - 1);
            for (size_t tap = 0; tap < taps.count; tap++, from += 4, weights++) {
                pair += (from[0] | (uint64_t)from[1] << 32) * *weights;
                third += (uint32_t)from[2] * *weights;
            }
            pixel[0] = (uint8_t)(pair >> SHIFT);
            pixel[1] = (uint8_t)(pair >> (32 + SHIFT));
            pixel[2] = (uint8_t)(third >> SHIFT);
        }
    }
}

/* ---- Any ratio, in floats ---- */

static void blend_packed(const pixels_rows *rows, const pixels_layout *layout, float *restrict out)
{
    const size_t width = rows->width;
    int32_t masks[4] = {0};
    float scales[4] = {0};
    for (size_t c = 0; c < 3; c++) {
        masks[c] = pixels_channel_mask(layout, c);
        scales[c] = 1 / (float)masks[c];
    }
    memset(out, 0, 4 * width * sizeof *out);
    for (size_t row = 0; row < rows->count; row++) {
        const uint8_t *in = pixels_row(rows, row);
        const float weight = rows->weights[row];
        for (size_t x = 0; x < width; x++) {
            uint32_t word = word_at(in + 4 * x);
            for (size_t c = 0; c < 4; c++) {
                out[4 * x + c] += (float)(int32_t)(word & (uint32_t)masks[c]) * (scales[c] * weight);
            }
        }
    }
}

/* Without a branch, and without a subnormal float, which some CPUs take a hundred cycles over. */
static float float_of_half(uint32_t half)
{
    uint32_t exponent = half & 0x7c00;
    uint32_t sign = (half & 0x8000) << 16;
    uint32_t subnormal = -(uint32_t)(exponent == 0);
    uint32_t not_finite = -(uint32_t)(exponent == 0x7c00);
    /* A subnormal is read with the smallest normal exponent, and the leading 1 that this implies is taken off. */
    uint32_t bits[2] = {(((half & 0x7fff) << 13) + (112u << 23) + (subnormal & 1u << 23)) | sign |
                            (not_finite & 255u << 23),
                        subnormal & (sign | 113u << 23)};
    float value;
    float leading_one;
    memcpy(&value, &bits[0], sizeof value);
    memcpy(&leading_one, &bits[1], sizeof leading_one);
    return value - leading_one;
}

static void blend_half(const pixels_rows *rows, float *restrict out)
{
    const size_t count = 4 * rows->width;
    memset(out, 0, count * sizeof *out);
    for (size_t row = 0; row < rows->count; row++) {
        const uint8_t *in = pixels_row(rows, row);
        const float weight = rows->weights[row];
        for (size_t i = 0; i < count; i++) {
            uint16_t half;
            memcpy(&half, in + 2 * i, sizeof half);
            out[i] += float_of_half(half) * weight;
        }
    }
    for (size_t i = 0; i < count; i++) {
        float value = out[i] > PIXELS_FLOAT_LEAST ? out[i] : PIXELS_FLOAT_LEAST;
        out[i] = value < PIXELS_FLOAT_MOST ? value : PIXELS_FLOAT_MOST;
    }
}

static void squeeze_float(float *const in[2], const taps_columns *columns, const pixels_planes *out)
{
    for (size_t row = 0; row < 2; row++) {
        const float *weights = columns->weights;
        for (size_t x = 0; x < columns->width; x++) {
            const float *from = in[row] + 4 * columns->first[x];
            float sum[3] = {0};
            for (size_t tap = 0; tap < columns->count; tap++, from += 4, weights++) {
                for (size_t c = 0; c < 3; c++) {
                    sum[c] += from[c] * *weights;
                }
            }
            for (size_t c = 0; c < 3; c++) {
                out->rows[row][c][x] = sum[c];
            }
        }
    }
}

const pixels_kernels pixels_portable_kernels = {
    .name = "portable",
    .shrink = {[PIXELS_1_TO_1] = pack, [PIXELS_2_TO_1] = shrink_2_to_1, [PIXELS_3_TO_1] = shrink_3_to_1},
    .blend8 = blend8,
    .blend10 = blend10,
    .squeeze = squeeze,
    .blend_packed = blend_packed,
    .blend_half = blend_half,
    .squeeze_float = squeeze_float,
};
