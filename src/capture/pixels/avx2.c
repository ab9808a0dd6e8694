/* The kernels for x86-64 with AVX2, FMA and F16C. portable.c has the same arithmetic in plain C.
 * A vector is two lanes of 16 bytes, and shuffles across them are slow, so most loads fill each lane apart. */
#include "capture/pixels/kernels.h"

#ifdef PIXELS_AVX2

#include <immintrin.h>
#include <string.h>

#if defined(__GNUC__) || defined(__clang__)
#define KERNEL static __attribute__((target("avx2,fma,f16c")))
#define HELPER static inline __attribute__((target("avx2,fma,f16c"), always_inline))
#else
#define KERNEL static
#define HELPER static __forceinline
#endif

#ifndef AHEAD
#define AHEAD(x) (x)
#endif
#ifndef PF_HINT
#define PF_HINT _MM_HINT_T1
#endif
#define IN_BOTH_LANES(...) _mm256_broadcastsi128_si256(_mm_setr_epi8(__VA_ARGS__))

HELPER __m256i load(const void *at)
{
    return _mm256_loadu_si256(at);
}

HELPER __m128i load_lane(const void *at)
{
    return _mm_loadu_si128(at);
}

HELPER __m256i load_lanes(const void *low, const void *high)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(load_lane(low)), load_lane(high), 1);
}

HELPER void store(void *at, __m256i value)
{
    _mm256_storeu_si256(at, value);
}

HELPER void store_lanes(void *low, void *high, __m256i value)
{
    _mm_storeu_si128(low, _mm256_castsi256_si128(value));
    _mm_storeu_si128(high, _mm256_extracti128_si256(value, 1));
}

/* The hardware's own prefetching stops at each page and each row. The address need not be valid. */
HELPER void prefetch(const uint8_t *at, ptrdiff_t ahead)
{
    _mm_prefetch((const char *)((uintptr_t)at + (uintptr_t)ahead), PF_HINT);
}

/* ---- Exact ratios ---- */

/* Sums of `area` bytes to their rounded means. */
HELPER __m256i means(__m256i left, __m256i right, int area)
{
    __m256i inverse = _mm256_set1_epi16((short)((32768 + area / 2) / area));
    return _mm256_packus_epi16(_mm256_mulhrs_epi16(left, inverse), _mm256_mulhrs_epi16(right, inverse));
}

/* Twelve pixels to eight: each outer pixel of three, twice, plus the middle one. */
HELPER void thirds_across(const uint8_t *in, __m256i sums[2])
{
    const __m256i order = IN_BOTH_LANES(0, 4, 1, 5, 2, 6, 3, 7, 8, 4, 9, 5, 10, 6, 11, 7);
    const __m256i later = _mm256_add_epi8(order, _mm256_set1_epi8(4));
    const __m256i weights = _mm256_set1_epi16(0x0102);
    sums[0] = _mm256_maddubs_epi16(_mm256_shuffle_epi8(load_lanes(in, in + 24), order), weights);
    sums[1] = _mm256_maddubs_epi16(_mm256_shuffle_epi8(load_lanes(in + 8, in + 32), later), weights);
}

HELPER __m256i thirds_down(const uint8_t *outer_row, const __m256i middle[2])
{
    __m256i outer[2];
    thirds_across(outer_row, outer);
    return means(_mm256_add_epi16(_mm256_add_epi16(outer[0], outer[0]), middle[0]),
                 _mm256_add_epi16(_mm256_add_epi16(outer[1], outer[1]), middle[1]), 9);
}

KERNEL void shrink_3_to_2(const uint8_t *top, ptrdiff_t stride, size_t canvas_width, uint8_t *const out[2])
{
    uint8_t *upper = out[0];
    uint8_t *lower = out[1];
    for (size_t next = 0; next < canvas_width; next += 8) {
        size_t x = pixels_block_at(next, 8, canvas_width);
        const uint8_t *in = top + 6 * x;
        __m256i middle[2];
        for (ptrdiff_t row = 0; row < 3; row++) {
            prefetch(in, row * stride + AHEAD(3 * stride));
        }
        thirds_across(in + stride, middle);
        store(upper + 4 * x, thirds_down(in, middle));
        store(lower + 4 * x, thirds_down(in + 2 * stride, middle));
    }
}

/* Eight pixels of two rows to four sums. */
HELPER __m256i sums_of_four(const uint8_t *in, ptrdiff_t stride)
{
    const __m256i order = IN_BOTH_LANES(0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15);
    const __m256i ones = _mm256_set1_epi8(1);
    return _mm256_add_epi16(_mm256_maddubs_epi16(_mm256_shuffle_epi8(load(in), order), ones),
                            _mm256_maddubs_epi16(_mm256_shuffle_epi8(load(in + stride), order), ones));
}

HELPER __m256i halve(const uint8_t *in, ptrdiff_t stride)
{
    prefetch(in, AHEAD(4 * stride));
    prefetch(in, stride + AHEAD(4 * stride));
    return _mm256_permute4x64_epi64(means(sums_of_four(in, stride), sums_of_four(in + 32, stride), 4), 0xd8);
}

KERNEL void shrink_2_to_1(const uint8_t *top, ptrdiff_t stride, size_t canvas_width, uint8_t *const out[2])
{
    uint8_t *upper = out[0];
    uint8_t *lower = out[1];
    for (size_t next = 0; next < canvas_width; next += 8) {
        size_t x = pixels_block_at(next, 8, canvas_width);
        store(upper + 4 * x, halve(top + 8 * x, stride));
        store(lower + 4 * x, halve(top + 2 * stride + 8 * x, stride));
    }
}

/* Adds three rows of four pixels a lane, which gives two vectors of two pixels a lane. */
HELPER void sums_down(const uint8_t *in, ptrdiff_t stride, __m256i sums[2])
{
    const __m256i zero = _mm256_setzero_si256();
    __m256i a = load_lanes(in, in + 48);
    __m256i b = load_lanes(in + stride, in + stride + 48);
    __m256i c = load_lanes(in + 2 * stride, in + 2 * stride + 48);
    sums[0] = _mm256_add_epi16(_mm256_add_epi16(_mm256_unpacklo_epi8(a, zero), _mm256_unpacklo_epi8(b, zero)),
                               _mm256_unpacklo_epi8(c, zero));
    sums[1] = _mm256_add_epi16(_mm256_add_epi16(_mm256_unpackhi_epi8(a, zero), _mm256_unpackhi_epi8(b, zero)),
                               _mm256_unpackhi_epi8(c, zero));
}

/* Pixels 01, 23 and 45 of each lane to 0 + 1 + 2 and 3 + 4 + 5. */
HELPER __m256i sums_across(const __m256i pairs[3])
{
    __m256i first = _mm256_blend_epi32(pairs[0], pairs[1], 0xcc);
    __m256i second = _mm256_alignr_epi8(pairs[2], pairs[0], 8);
    __m256i third = _mm256_blend_epi32(pairs[1], pairs[2], 0xcc);
    return _mm256_add_epi16(_mm256_add_epi16(first, second), third);
}

HELPER __m256i means_of_nine(const uint8_t *in, ptrdiff_t stride)
{
    __m256i pairs[6];
    for (ptrdiff_t row = 0; row < 3; row++) {
        prefetch(in, row * stride + AHEAD(6 * stride));
        prefetch(in, row * stride + AHEAD(6 * stride) + 64);
    }
    sums_down(in, stride, pairs);
    sums_down(in + 16, stride, pairs + 2);
    sums_down(in + 32, stride, pairs + 4);
    return means(sums_across(pairs), sums_across(pairs + 3), 9);
}

KERNEL void shrink_3_to_1(const uint8_t *top, ptrdiff_t stride, size_t canvas_width, uint8_t *const out[2])
{
    uint8_t *upper = out[0];
    uint8_t *lower = out[1];
    for (size_t next = 0; next < canvas_width; next += 8) {
        size_t x = pixels_block_at(next, 8, canvas_width);
        store(upper + 4 * x, means_of_nine(top + 12 * x, stride));
        store(lower + 4 * x, means_of_nine(top + 3 * stride + 12 * x, stride));
    }
}

/* ---- Any ratio, in integers ---- */

/* Adds eight pixels to two sums. With 8 bits these hold the even and odd pairs of pixels; with 10, the first
 * two channels and the third. */
HELPER void add_weighted(__m256i in, __m256i weight, int bits, __m256i sums[2])
{
    const __m256i zero = _mm256_setzero_si256();
    const __m256i code = _mm256_set1_epi16((short)0xffc0);
    __m256i a =
        bits == 8 ? _mm256_unpacklo_epi8(zero, in)
                  : _mm256_and_si256(_mm256_blend_epi16(_mm256_slli_epi32(in, 6), _mm256_slli_epi32(in, 12), 0xaa),
                                     code);
    __m256i b = bits == 8 ? _mm256_unpackhi_epi8(zero, in) : _mm256_and_si256(_mm256_srli_epi32(in, 14), code);
    sums[0] = _mm256_add_epi16(sums[0], _mm256_mulhi_epu16(a, weight));
    sums[1] = _mm256_add_epi16(sums[1], _mm256_mulhi_epu16(b, weight));
}

HELPER void store_sums(uint16_t *out, int bits, const __m256i sums[2])
{
    store_lanes(out, out + 16, bits == 8 ? sums[0] : _mm256_unpacklo_epi32(sums[0], sums[1]));
    store_lanes(out + 8, out + 24, bits == 8 ? sums[1] : _mm256_unpackhi_epi32(sums[0], sums[1]));
}

HELPER void blend(pixels_rows rows, int bits, uint16_t *out)
{
    const __m256i zero = _mm256_setzero_si256();
    for (size_t next = 0; next < rows.width; next += 16) {
        size_t x = pixels_block_at(next, 16, rows.width);
        __m256i sums[4] = {zero, zero, zero, zero};
        for (size_t row = 0; row < rows.count; row++) {
            const uint8_t *in = pixels_row(&rows, row) + 4 * x;
            __m256i weight = _mm256_set1_epi16((short)rows.fixed_weights[row]);
            prefetch(in, AHEAD((ptrdiff_t)rows.count * rows.stride));
            add_weighted(load(in), weight, bits, sums);
            add_weighted(load(in + 32), weight, bits, sums + 2);
        }
        store_sums(out + 4 * x, bits, sums);
        store_sums(out + 4 * x + 32, bits, sums + 2);
    }
}

KERNEL void blend8(const pixels_rows *rows, uint16_t *out)
{
    blend(*rows, 8, out);
}

KERNEL void blend10(const pixels_rows *rows, uint16_t *out)
{
    blend(*rows, 10, out);
}

/* One canvas column: the upper row in the low lane and the lower row in the high one. */
HELPER __m256i column(const uint16_t *upper, const uint16_t *lower, const taps_columns *taps, size_t x,
                      size_t count)
{
    enum { SHIFT = TAPS_COLUMN_BITS + PIXELS_FRACTION_BITS };
    const __m256i order = IN_BOTH_LANES(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15);
    __m256i sum = _mm256_set1_epi32(1 << (SHIFT - 1));
    for (size_t tap = 0; tap < count; tap += 2) {
        size_t at = 4 * (taps->first[x] + tap);
        int32_t two_weights;
        memcpy(&two_weights, taps->fixed_weights + x * count + tap, sizeof two_weights);
        __m256i two_pixels = _mm256_shuffle_epi8(load_lanes(upper + at, lower + at), order);
        sum = _mm256_add_epi32(sum, _mm256_madd_epi16(two_pixels, _mm256_set1_epi32(two_weights)));
    }
    return _mm256_srli_epi32(sum, SHIFT);
}

HELPER void squeeze_by(uint16_t *const in[2], taps_columns taps, size_t count, uint8_t *const out[2])
{
    const uint16_t *upper = in[0];
    const uint16_t *lower = in[1];
    uint8_t *upper_out = out[0];
    uint8_t *lower_out = out[1];
    for (size_t x = 0; x < taps.width; x += 4) {
        __m256i left =
            _mm256_packs_epi32(column(upper, lower, &taps, x, count), column(upper, lower, &taps, x + 1, count));
        __m256i right = _mm256_packs_epi32(column(upper, lower, &taps, x + 2, count),
                                           column(upper, lower, &taps, x + 3, count));
        store_lanes(upper_out + 4 * x, lower_out + 4 * x, _mm256_packus_epi16(left, right));
    }
}

KERNEL void squeeze(uint16_t *const in[2], const taps_columns *columns, uint8_t *const out[2])
{
    PIXELS_WITH_CONSTANT_TAPS(squeeze_by, in, *columns, out);
}

/* ---- Any ratio, in floats ---- */

/* The four floats of each lane of four vectors, from rows to columns. */
HELPER void transpose(__m256 v[4])
{
    __m256 low01 = _mm256_unpacklo_ps(v[0], v[1]);
    __m256 low23 = _mm256_unpacklo_ps(v[2], v[3]);
    __m256 high01 = _mm256_unpackhi_ps(v[0], v[1]);
    __m256 high23 = _mm256_unpackhi_ps(v[2], v[3]);
    v[0] = _mm256_shuffle_ps(low01, low23, 0x44);
    v[1] = _mm256_shuffle_ps(low01, low23, 0xee);
    v[2] = _mm256_shuffle_ps(high01, high23, 0x44);
    v[3] = _mm256_shuffle_ps(high01, high23, 0xee);
}

KERNEL void blend_packed(const pixels_rows *source_rows, const pixels_layout *layout, float *out)
{
    const pixels_rows rows = *source_rows;
    const __m256 zero = _mm256_setzero_ps();
    __m256i masks[3];
    __m256 scales[3];
    for (size_t c = 0; c < 3; c++) {
        masks[c] = _mm256_set1_epi32(pixels_channel_mask(layout, c));
        scales[c] = _mm256_set1_ps(1 / (float)pixels_channel_mask(layout, c));
    }
    for (size_t next = 0; next < rows.width; next += 8) {
        size_t x = pixels_block_at(next, 8, rows.width);
        __m256 sums[4] = {zero, zero, zero, zero};
        for (size_t row = 0; row < rows.count; row++) {
            const uint8_t *in = pixels_row(&rows, row) + 4 * x;
            __m256 weight = _mm256_set1_ps(rows.weights[row]);
            prefetch(in, AHEAD((ptrdiff_t)rows.count * rows.stride));
            for (size_t c = 0; c < 3; c++) {
                sums[c] =
                    _mm256_fmadd_ps(_mm256_cvtepi32_ps(_mm256_and_si256(load(in), masks[c])), weight, sums[c]);
            }
        }
        for (size_t c = 0; c < 3; c++) {
            sums[c] = _mm256_mul_ps(sums[c], scales[c]);
        }
        transpose(sums);
        for (size_t i = 0; i < 4; i++) {
            store_lanes(out + 4 * (x + i), out + 4 * (x + i + 4), _mm256_castps_si256(sums[i]));
        }
    }
}

KERNEL void blend_half(const pixels_rows *source_rows, float *out)
{
    const pixels_rows rows = *source_rows;
    const __m256 zero = _mm256_setzero_ps();
    for (size_t next = 0; next < rows.width; next += 8) {
        size_t x = pixels_block_at(next, 8, rows.width);
        __m256 sums[4] = {zero, zero, zero, zero};
        for (size_t row = 0; row < rows.count; row++) {
            const uint8_t *in = pixels_row(&rows, row) + 8 * x;
            __m256 weight = _mm256_set1_ps(rows.weights[row]);
            prefetch(in, AHEAD((ptrdiff_t)rows.count * rows.stride));
            for (size_t i = 0; i < 4; i++) {
                sums[i] = _mm256_fmadd_ps(_mm256_cvtph_ps(load_lane(in + 16 * i)), weight, sums[i]);
            }
        }
        for (size_t i = 0; i < 4; i++) {
            /* For NaN, max gives its second operand. */
            __m256 number = _mm256_max_ps(sums[i], _mm256_set1_ps(PIXELS_FLOAT_LEAST));
            _mm256_storeu_ps(out + 4 * x + 8 * i, _mm256_min_ps(number, _mm256_set1_ps(PIXELS_FLOAT_MOST)));
        }
    }
}

HELPER void squeeze_float_by(float *const in[2], taps_columns taps, size_t count, const pixels_planes *out)
{
    const float *upper = in[0];
    const float *lower = in[1];
    const pixels_planes planes = *out;
    const __m256 zero = _mm256_setzero_ps();
    for (size_t x = 0; x < taps.width; x += 4) {
        __m256 sums[4] = {zero, zero, zero, zero};
        for (size_t tap = 0; tap < count; tap++) {
            for (size_t i = 0; i < 4; i++) {
                size_t at = 4 * (taps.first[x + i] + tap);
                sums[i] = _mm256_fmadd_ps(_mm256_castsi256_ps(load_lanes(upper + at, lower + at)),
                                          _mm256_set1_ps(taps.weights[(x + i) * count + tap]), sums[i]);
            }
        }
        transpose(sums);
        for (size_t c = 0; c < 3; c++) {
            store_lanes(planes.rows[0][c] + x, planes.rows[1][c] + x, _mm256_castps_si256(sums[c]));
        }
    }
}

KERNEL void squeeze_float(float *const in[2], const taps_columns *columns, const pixels_planes *out)
{
    PIXELS_WITH_CONSTANT_TAPS(squeeze_float_by, in, *columns, out);
}

/* ---- NV12 ---- */

typedef struct vector_factors {
    __m256i y, cb, cr;
} vector_factors;

HELPER __m256i two_words(int low, int high)
{
    return _mm256_unpacklo_epi16(_mm256_set1_epi16((short)low), _mm256_set1_epi16((short)high));
}

HELPER vector_factors vector_factors_of(pixels_factors f)
{
    /* Green's factor is too large for a signed byte, so it is split until both pairs have the same sum. */
    int first_green = (f.y_first + f.y_green + f.y_third) / 2 - f.y_first;
    return (vector_factors){
        .y = two_words(f.y_first | first_green << 8, f.y_third | (f.y_green - first_green) << 8),
        .cb = two_words(f.cb_first, f.cb_third),
        .cr = two_words(f.cr_first, f.cr_third)};
}

/* Eight pixels, with green in place of each fourth byte. */
HELPER __m256i load_beside_green(const uint8_t *in)
{
    return _mm256_shuffle_epi8(load(in), IN_BOTH_LANES(0, 1, 2, 1, 4, 5, 6, 5, 8, 9, 10, 9, 12, 13, 14, 13));
}

HELPER __m256i luma_of(__m256i left, __m256i right, const vector_factors *f)
{
    const __m256i ones = _mm256_set1_epi16(1);
    __m256i sums = _mm256_packus_epi32(_mm256_madd_epi16(_mm256_maddubs_epi16(left, f->y), ones),
                                       _mm256_madd_epi16(_mm256_maddubs_epi16(right, f->y), ones));
    return _mm256_srli_epi16(_mm256_add_epi16(sums, _mm256_set1_epi16(PIXELS_Y_BIAS)), PIXELS_Y_BITS);
}

/* For each pixel, first - green and third - green, summed over both rows. */
HELPER __m256 differences(__m256i upper, __m256i lower)
{
    const __m256i plus_minus = _mm256_set1_epi16((short)0xff01);
    return _mm256_castsi256_ps(
        _mm256_add_epi16(_mm256_maddubs_epi16(upper, plus_minus), _mm256_maddubs_epi16(lower, plus_minus)));
}

HELPER __m256i chroma_of(__m256 left, __m256 right, const vector_factors *f)
{
    __m256i sums = _mm256_add_epi16(_mm256_castps_si256(_mm256_shuffle_ps(left, right, 0x88)),
                                    _mm256_castps_si256(_mm256_shuffle_ps(left, right, 0xdd)));
    __m256i high_halves = _mm256_blend_epi16(_mm256_srli_epi32(_mm256_madd_epi16(sums, f->cb), 16),
                                             _mm256_madd_epi16(sums, f->cr), 0xaa);
    return _mm256_srli_epi16(_mm256_add_epi16(high_halves, _mm256_set1_epi16(PIXELS_C_BIAS >> 16)),
                             PIXELS_C_SHIFT - 16);
}

/* Sixteen pixels of two rows to words of upper luma, lower luma and chroma. */
HELPER void convert_block(const uint8_t *upper, const uint8_t *lower, const vector_factors *f, __m256i words[3])
{
    __m256i upper_left = load_beside_green(upper);
    __m256i upper_right = load_beside_green(upper + 32);
    __m256i lower_left = load_beside_green(lower);
    __m256i lower_right = load_beside_green(lower + 32);
    words[0] = luma_of(upper_left, upper_right, f);
    words[1] = luma_of(lower_left, lower_right, f);
    words[2] = chroma_of(differences(upper_left, lower_left), differences(upper_right, lower_right), f);
}

KERNEL void pack(const pixels_pair *rows, nv12_view out)
{
    const pixels_pair pair = *rows;
    const vector_factors factors = vector_factors_of(pixels_factors_of(pair.red_first));
    const __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    uint8_t *const targets[3] = {out.luma, out.luma + out.luma_stride, out.chroma};
    for (size_t next = 0; next < pair.width; next += 32) {
        size_t x = pixels_block_at(next, 32, pair.width);
        __m256i left[3];
        __m256i right[3];
        convert_block(pair.rows[0] + 4 * x, pair.rows[1] + 4 * x, &factors, left);
        convert_block(pair.rows[0] + 4 * x + 64, pair.rows[1] + 4 * x + 64, &factors, right);
        for (size_t i = 0; i < 3; i++) {
            store(targets[i] + x, _mm256_permutevar8x32_epi32(_mm256_packus_epi16(left[i], right[i]), in_order));
        }
    }
}

const pixels_kernels pixels_avx2_kernels = {
    .name = "avx2",
    .shrink = {[PIXELS_3_TO_2] = shrink_3_to_2, [PIXELS_2_TO_1] = shrink_2_to_1, [PIXELS_3_TO_1] = shrink_3_to_1},
    .blend8 = blend8,
    .blend10 = blend10,
    .squeeze = squeeze,
    .blend_packed = blend_packed,
    .blend_half = blend_half,
    .squeeze_float = squeeze_float,
    .pack = pack,
};

#endif
