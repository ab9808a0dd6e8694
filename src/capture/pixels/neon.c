/* The kernels for 64-bit Arm. portable.c says more plainly what each one does. */
#include "capture/pixels/kernels.h"

#ifdef PIXELS_NEON

#include <arm_neon.h>

/* ---- NV12 ---- */

static inline uint8x16_t luma_of(uint8x16x4_t in, const pixels_factors *f)
{
    const uint8x16_t factors[3] = {vdupq_n_u8((uint8_t)f->y_first), vdupq_n_u8((uint8_t)f->y_green),
                                   vdupq_n_u8((uint8_t)f->y_third)};
    uint16x8_t left = vdupq_n_u16(PIXELS_Y_BIAS);
    uint16x8_t right = left;
    for (size_t c = 0; c < 3; c++) {
        left = vmlal_u8(left, vget_low_u8(in.val[c]), vget_low_u8(factors[c]));
        right = vmlal_high_u8(right, in.val[c], factors[c]);
    }
    return vshrn_high_n_u16(vshrn_n_u16(left, PIXELS_Y_BITS), right, PIXELS_Y_BITS);
}

static inline uint8x8_t chroma_of(int16x8_t first, int16_t first_factor, int16x8_t third, int16_t third_factor)
{
    const int32x4_t bias = vdupq_n_s32(PIXELS_C_BIAS);
    int32x4_t left =
        vmlal_n_s16(vmlal_n_s16(bias, vget_low_s16(first), first_factor), vget_low_s16(third), third_factor);
    int32x4_t right = vmlal_high_n_s16(vmlal_high_n_s16(bias, first, first_factor), third, third_factor);
    return vqshrun_n_s16(vshrn_high_n_s32(vshrn_n_s32(left, 16), right, 16), PIXELS_C_SHIFT - 16);
}

/* Sixteen pixels of two rows, to column `x` of the canvas. */
static inline void pack_block(const uint8_t *upper_row, const uint8_t *lower_row, const pixels_factors *f,
                              nv12_view out, size_t x)
{
    uint8x16x4_t upper = vld4q_u8(upper_row);
    uint8x16x4_t lower = vld4q_u8(lower_row);
    vst1q_u8(out.luma + x, luma_of(upper, f));
    vst1q_u8(out.luma + out.luma_stride + x, luma_of(lower, f));
    int16x8_t sums[3];
    for (size_t c = 0; c < 3; c++) {
        sums[c] = vreinterpretq_s16_u16(vpadalq_u8(vpaddlq_u8(upper.val[c]), lower.val[c]));
    }
    int16x8_t first = vsubq_s16(sums[0], sums[1]);
    int16x8_t third = vsubq_s16(sums[2], sums[1]);
    uint8x8x2_t chroma = {{chroma_of(first, (int16_t)f->cb_first, third, (int16_t)f->cb_third),
                           chroma_of(first, (int16_t)f->cr_first, third, (int16_t)f->cr_third)}};
    vst2_u8(out.chroma + x, chroma);
}

static void pack(const pixels_pair *rows, nv12_view out)
{
    const pixels_pair pair = *rows;
    const pixels_factors factors = pixels_factors_of(pair.red_first);
    for (size_t next = 0; next < pair.width; next += 16) {
        size_t x = pixels_block_at(next, 16, pair.width);
        pack_block(pair.top + 4 * x, pair.top + pair.stride + 4 * x, &factors, out, x);
    }
}

/* ---- Exact ratios ---- */

static inline uint8x8_t ninths(uint16x8_t sums)
{
    return vqmovun_s16(vqrdmulhq_n_s16(vreinterpretq_s16_u16(sums), PIXELS_INVERSE(9)));
}

/* Twelve pixels, as every third one from the first, from the second and from the third. */
typedef struct triples {
    uint8x16_t first, second, third;
} triples;

/* The structure loads take any address on AArch64, whatever the type of their argument says. */
static inline triples load_triples(const uint8_t *in)
{
    uint32x4x3_t words = vld3q_u32((const void *)in);
    return (triples){vreinterpretq_u8_u32(words.val[0]), vreinterpretq_u8_u32(words.val[1]),
                     vreinterpretq_u8_u32(words.val[2])};
}

static inline uint16x8x2_t twice_plus(uint8x16_t outer, uint8x16_t middle)
{
    return (uint16x8x2_t){{vaddw_u8(vshll_n_u8(vget_low_u8(outer), 1), vget_low_u8(middle)),
                           vaddw_high_u8(vshll_high_n_u8(outer, 1), middle)}};
}

static inline uint32x4_t thirds_down(uint16x8x2_t outer, uint16x8x2_t middle)
{
    return vreinterpretq_u32_u8(vcombine_u8(ninths(vmlaq_n_u16(middle.val[0], outer.val[0], 2)),
                                            ninths(vmlaq_n_u16(middle.val[1], outer.val[1], 2))));
}

/* Each of these makes eight pixels of both canvas rows. */
typedef void shrink_eight(const uint8_t *in, ptrdiff_t stride, uint8_t *const out[2]);

static inline void eight_from_12(const uint8_t *in, ptrdiff_t stride, uint8_t *const out[2])
{
    triples middle = load_triples(in + stride);
    uint16x8x2_t middle_left = twice_plus(middle.first, middle.second);
    uint16x8x2_t middle_right = twice_plus(middle.third, middle.second);
    for (ptrdiff_t row = 0; row < 2; row++) {
        triples outer = load_triples(in + 2 * row * stride);
        uint32x4x2_t pixels = {{thirds_down(twice_plus(outer.first, outer.second), middle_left),
                                thirds_down(twice_plus(outer.third, outer.second), middle_right)}};
        vst2q_u32((void *)out[row], pixels);
    }
}

static inline void eight_from_16(const uint8_t *in, ptrdiff_t stride, uint8_t *const out[2])
{
    for (ptrdiff_t row = 0; row < 2; row++) {
        uint8x16x4_t upper = vld4q_u8(in + 2 * row * stride);
        uint8x16x4_t lower = vld4q_u8(in + (2 * row + 1) * stride);
        uint8x8x4_t means;
        for (size_t c = 0; c < 3; c++) {
            means.val[c] = vrshrn_n_u16(vpadalq_u8(vpaddlq_u8(upper.val[c]), lower.val[c]), 2);
        }
        means.val[3] = vdup_n_u8(0);
        vst4_u8(out[row], means);
    }
}

static inline uint8x16_t means_of_nine(const uint8_t *in, ptrdiff_t stride)
{
    uint16x8_t left = vdupq_n_u16(0);
    uint16x8_t right = left;
    for (ptrdiff_t row = 0; row < 3; row++) {
        triples t = load_triples(in + row * stride);
        left =
            vaddq_u16(left, vaddw_u8(vaddl_u8(vget_low_u8(t.first), vget_low_u8(t.second)), vget_low_u8(t.third)));
        right = vaddq_u16(right, vaddw_high_u8(vaddl_high_u8(t.first, t.second), t.third));
    }
    return vcombine_u8(ninths(left), ninths(right));
}

static inline void eight_from_24(const uint8_t *in, ptrdiff_t stride, uint8_t *const out[2])
{
    for (ptrdiff_t row = 0; row < 2; row++) {
        vst1q_u8(out[row], means_of_nine(in + 3 * row * stride, stride));
        vst1q_u8(out[row] + 16, means_of_nine(in + 3 * row * stride + 48, stride));
    }
}

static inline void shrink(pixels_pair pair, size_t rows, shrink_eight *make_eight, nv12_view out)
{
    const pixels_factors factors = pixels_factors_of(pair.red_first);
    for (size_t next = 0; next < pair.width; next += 16) {
        size_t x = pixels_block_at(next, 16, pair.width);
        _Alignas(16) uint8_t shrunk[2][4 * 16];
        for (size_t part = 0; part < 16; part += 8) {
            uint8_t *const into[2] = {shrunk[0] + 4 * part, shrunk[1] + 4 * part};
            make_eight(pair.top + 2 * rows * (x + part), pair.stride, into);
        }
        pack_block(shrunk[0], shrunk[1], &factors, out, x);
    }
}

static void shrink_3_to_2(const pixels_pair *pair, nv12_view out)
{
    shrink(*pair, 3, eight_from_12, out);
}

static void shrink_2_to_1(const pixels_pair *pair, nv12_view out)
{
    shrink(*pair, 4, eight_from_16, out);
}

static void shrink_3_to_1(const pixels_pair *pair, nv12_view out)
{
    shrink(*pair, 6, eight_from_24, out);
}

/* ---- Any ratio, in integers ---- */

/* Adds the high half of 2 * `halved` * `weight`. A weight of 32768 is no signed word, but its negative is. */
static inline int16x8_t add_weighted(int16x8_t sum, uint16x8_t halved, uint16_t weight)
{
    return vsubq_s16(sum, vqrdmulhq_n_s16(vreinterpretq_s16_u16(halved), (int16_t)-weight));
}

static void blend8(const pixels_rows *source_rows, uint16_t *out)
{
    const pixels_rows rows = *source_rows;
    const int16x8_t zero = vdupq_n_s16(0);
    for (size_t next = 0; next < rows.width; next += 8) {
        size_t x = pixels_block_at(next, 8, rows.width);
        int16x8_t sums[4] = {zero, zero, zero, zero};
        for (size_t row = 0; row < rows.count; row++) {
            uint16_t weight = rows.fixed_weights[row];
            for (size_t i = 0; i < 4; i += 2) {
                uint8x16_t in = vld1q_u8(pixels_row(&rows, row) + 4 * x + 8 * i);
                sums[i] = add_weighted(sums[i], vshll_n_u8(vget_low_u8(in), 7), weight);
                sums[i + 1] = add_weighted(sums[i + 1], vshll_high_n_u8(in, 7), weight);
            }
        }
        for (size_t i = 0; i < 4; i++) {
            vst1q_u16(out + 4 * x + 8 * i, vreinterpretq_u16_s16(sums[i]));
        }
    }
}

static void blend10(const pixels_rows *source_rows, uint16_t *out)
{
    const pixels_rows rows = *source_rows;
    const int16x8_t zero = vdupq_n_s16(0);
    const uint16x8_t code = vdupq_n_u16(1023 << 5);
    for (size_t next = 0; next < rows.width; next += 8) {
        size_t x = pixels_block_at(next, 8, rows.width);
        int16x8x4_t sums = {{zero, zero, zero, zero}};
        for (size_t row = 0; row < rows.count; row++) {
            uint16x8x2_t halves = vld2q_u16((const void *)(pixels_row(&rows, row) + 4 * x));
            uint16x8_t channels[3] = {vshlq_n_u16(halves.val[0], 5),
                                      vsliq_n_u16(vshrq_n_u16(halves.val[0], 5), halves.val[1], 11),
                                      vshlq_n_u16(halves.val[1], 1)};
            for (size_t c = 0; c < 3; c++) {
                sums.val[c] = add_weighted(sums.val[c], vandq_u16(channels[c], code), rows.fixed_weights[row]);
            }
        }
        vst4q_s16((int16_t *)out + 4 * x, sums);
    }
}

static inline uint16x4_t column(const uint16_t *in, const taps_columns *taps, size_t x, size_t count)
{
    const uint16_t *weights = taps->fixed_weights + x * count;
    uint32x4_t sum = vdupq_n_u32(0);
    for (size_t tap = 0; tap < count; tap += 2) {
        uint16x8_t two_pixels = vld1q_u16(in + 4 * (taps->first[x] + tap));
        sum = vmlal_high_n_u16(vmlal_n_u16(sum, vget_low_u16(two_pixels), weights[tap]), two_pixels,
                               weights[tap + 1]);
    }
    return vshrn_n_u32(sum, TAPS_COLUMN_BITS);
}

static inline void squeeze_by(uint16_t *const in[2], taps_columns taps, size_t count, uint8_t *const out[2])
{
    for (size_t row = 0; row < 2; row++) {
        const uint16_t *from = in[row];
        uint8_t *to = out[row];
        for (size_t x = 0; x < taps.width; x += 2) {
            uint16x8_t two = vcombine_u16(column(from, &taps, x, count), column(from, &taps, x + 1, count));
            vst1_u8(to + 4 * x, vqrshrn_n_u16(two, PIXELS_FRACTION_BITS));
        }
    }
}

static void squeeze(uint16_t *const in[2], const taps_columns *columns, uint8_t *const out[2])
{
    PIXELS_WITH_CONSTANT_TAPS(squeeze_by, in, *columns, out);
}

/* ---- Any ratio, in floats ---- */

static void blend_packed(const pixels_rows *source_rows, const pixels_layout *layout, float *out)
{
    const pixels_rows rows = *source_rows;
    const float32x4_t zero = vdupq_n_f32(0);
    int32x4_t masks[3];
    float scales[3];
    for (size_t c = 0; c < 3; c++) {
        masks[c] = vdupq_n_s32(pixels_channel_mask(layout, c));
        scales[c] = 1 / (float)pixels_channel_mask(layout, c);
    }
    for (size_t next = 0; next < rows.width; next += 4) {
        size_t x = pixels_block_at(next, 4, rows.width);
        float32x4x4_t sums = {{zero, zero, zero, zero}};
        for (size_t row = 0; row < rows.count; row++) {
            int32x4_t in = vreinterpretq_s32_u8(vld1q_u8(pixels_row(&rows, row) + 4 * x));
            for (size_t c = 0; c < 3; c++) {
                sums.val[c] = vfmaq_n_f32(sums.val[c], vcvtq_f32_s32(vandq_s32(in, masks[c])), rows.weights[row]);
            }
        }
        for (size_t c = 0; c < 3; c++) {
            sums.val[c] = vmulq_n_f32(sums.val[c], scales[c]);
        }
        vst4q_f32(out + 4 * x, sums);
    }
}

static void blend_half(const pixels_rows *source_rows, float *out)
{
    const pixels_rows rows = *source_rows;
    const float32x4_t zero = vdupq_n_f32(0);
    for (size_t next = 0; next < rows.width; next += 4) {
        size_t x = pixels_block_at(next, 4, rows.width);
        float32x4_t sums[4] = {zero, zero, zero, zero};
        for (size_t row = 0; row < rows.count; row++) {
            for (size_t i = 0; i < 4; i++) {
                float16x4_t pixel = vreinterpret_f16_u8(vld1_u8(pixels_row(&rows, row) + 8 * (x + i)));
                sums[i] = vfmaq_n_f32(sums[i], vcvt_f32_f16(pixel), rows.weights[row]);
            }
        }
        for (size_t i = 0; i < 4; i++) {
            /* For a quiet NaN, which is all that arithmetic gives, maxnm takes its other operand. */
            float32x4_t number = vmaxnmq_f32(sums[i], vdupq_n_f32(PIXELS_FLOAT_LEAST));
            vst1q_f32(out + 4 * (x + i), vminq_f32(number, vdupq_n_f32(PIXELS_FLOAT_MOST)));
        }
    }
}

static inline void squeeze_float_by(float *const in[2], taps_columns taps, size_t count, const pixels_planes *out)
{
    const float32x4_t zero = vdupq_n_f32(0);
    for (size_t row = 0; row < 2; row++) {
        for (size_t x = 0; x < taps.width; x += 4) {
            float32x4_t sums[4] = {zero, zero, zero, zero};
            for (size_t tap = 0; tap < count; tap++) {
                for (size_t i = 0; i < 4; i++) {
                    float32x4_t pixel = vld1q_f32(in[row] + 4 * (taps.first[x + i] + tap));
                    sums[i] = vfmaq_n_f32(sums[i], pixel, taps.weights[(x + i) * count + tap]);
                }
            }
            float32x4x2_t left = vuzpq_f32(sums[0], sums[1]);
            float32x4x2_t right = vuzpq_f32(sums[2], sums[3]);
            vst1q_f32(out->rows[row][0] + x, vuzp1q_f32(left.val[0], right.val[0]));
            vst1q_f32(out->rows[row][1] + x, vuzp1q_f32(left.val[1], right.val[1]));
            vst1q_f32(out->rows[row][2] + x, vuzp2q_f32(left.val[0], right.val[0]));
        }
    }
}

static void squeeze_float(float *const in[2], const taps_columns *columns, const pixels_planes *out)
{
    PIXELS_WITH_CONSTANT_TAPS(squeeze_float_by, in, *columns, out);
}

const pixels_kernels pixels_neon_kernels = {
    .name = "neon",
    .shrink = {[PIXELS_1_TO_1] = pack,
               [PIXELS_3_TO_2] = shrink_3_to_2,
               [PIXELS_2_TO_1] = shrink_2_to_1,
               [PIXELS_3_TO_1] = shrink_3_to_1},
    .blend8 = blend8,
    .blend10 = blend10,
    .squeeze = squeeze,
    .blend_packed = blend_packed,
    .blend_half = blend_half,
    .squeeze_float = squeeze_float,
};

#endif
