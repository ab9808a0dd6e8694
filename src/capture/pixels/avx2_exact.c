/* The AVX2 kernels that write NV12: from rows of the canvas's size, or straight from an exact ratio. */
#include "capture/pixels/avx2.h"

#ifdef PIXELS_AVX2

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

/* For each pixel, first - green and third - green of the mean of both rows, twice. */
HELPER __m256 differences(__m256i upper, __m256i lower)
{
    const __m256i plus_2_minus_2 = _mm256_set1_epi16((short)0xfe02);
    return _mm256_castsi256_ps(_mm256_maddubs_epi16(_mm256_avg_epu8(upper, lower), plus_2_minus_2));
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

/* Thirty-two pixels of two rows, to column `x` of the canvas. */
HELPER void pack_block(const uint8_t *upper, const uint8_t *lower, const vector_factors *f, nv12_view out,
                       size_t x)
{
    const __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    uint8_t *const targets[3] = {out.luma, out.luma + out.luma_stride, out.chroma};
    __m256i left[3];
    __m256i right[3];
    convert_block(upper, lower, f, left);
    convert_block(upper + 64, lower + 64, f, right);
    for (size_t i = 0; i < 3; i++) {
        store(targets[i] + x, _mm256_permutevar8x32_epi32(_mm256_packus_epi16(left[i], right[i]), in_order));
    }
}

KERNEL void pixels_avx2_pack(const pixels_pair *rows, nv12_view out)
{
    const pixels_pair pair = *rows;
    const vector_factors factors = vector_factors_of(pixels_factors_of(pair.red_first));
    for (size_t next = 0; next < pair.width; next += 32) {
        size_t x = pixels_block_at(next, 32, pair.width);
        const uint8_t *upper = pair.top + 4 * x;
        prefetch(upper + pair.ahead, 128);
        prefetch(upper + pair.stride + pair.ahead, 128);
        pack_block(upper, upper + pair.stride, &factors, out, x);
    }
}

/* ---- Exact ratios ---- */

/* Sums of `area` bytes to their rounded means. */
HELPER __m256i means(__m256i left, __m256i right, int area)
{
    __m256i inverse = _mm256_set1_epi16((short)PIXELS_INVERSE(area));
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
    return _mm256_permute4x64_epi64(means(sums_of_four(in, stride), sums_of_four(in + 32, stride), 4), 0xd8);
}

/* Adds three rows of four pixels, which gives two vectors of two. Twice the rounded mean of two rows stands for
 * their sum: a third less work, and at most a third of a step too light. */
HELPER void sums_down(const uint8_t *in, ptrdiff_t stride, __m128i sums[2])
{
    const __m128i weights = _mm_set1_epi16(0x0102);
    __m128i two = _mm_avg_epu8(load_lane(in), load_lane(in + stride));
    __m128i third = load_lane(in + 2 * stride);
    sums[0] = _mm_maddubs_epi16(_mm_unpacklo_epi8(two, third), weights);
    sums[1] = _mm_maddubs_epi16(_mm_unpackhi_epi8(two, third), weights);
}

/* The sums of columns 01, 23 and 45 to the means of columns 012 and 345. */
HELPER __m128i means_across(const __m128i pairs[3])
{
    __m128i first = _mm_blend_epi32(pairs[0], pairs[1], 0xc);
    __m128i second = _mm_alignr_epi8(pairs[2], pairs[0], 8);
    __m128i third = _mm_blend_epi32(pairs[1], pairs[2], 0xc);
    return _mm_mulhrs_epi16(_mm_add_epi16(_mm_add_epi16(first, second), third), _mm_set1_epi16(PIXELS_INVERSE(9)));
}

/* Twelve pixels of three rows to four. Threes do not divide a vector, and filling two lanes apart measured
 * slower than using one. */
HELPER __m128i means_of_nine(const uint8_t *in, ptrdiff_t stride)
{
    __m128i pairs[6];
    sums_down(in, stride, pairs);
    sums_down(in + 16, stride, pairs + 2);
    sums_down(in + 32, stride, pairs + 4);
    return _mm_packus_epi16(means_across(pairs), means_across(pairs + 3));
}

/* Eight canvas pixels of both rows, from `rows` source rows. */
HELPER void shrink_eight(const uint8_t *in, ptrdiff_t stride, size_t rows, uint8_t *upper, uint8_t *lower)
{
    if (rows == 3) {
        __m256i middle[2];
        thirds_across(in + stride, middle);
        store(upper, thirds_down(in, middle));
        store(lower, thirds_down(in + 2 * stride, middle));
    } else if (rows == 4) {
        store(upper, halve(in, stride));
        store(lower, halve(in + 2 * stride, stride));
    } else {
        for (size_t half = 0; half < 2; half++) {
            store_lane(upper + 16 * half, means_of_nine(in + 48 * half, stride));
            store_lane(lower + 16 * half, means_of_nine(in + 48 * half + 3 * stride, stride));
        }
    }
}

/* Near enough to stay in the first-level cache, and running on into the next rows. */
HELPER void prefetch_eight(const pixels_pair *pair, size_t rows, size_t x)
{
    size_t later = x + (pair->width < 64 ? pair->width : 64);
    const uint8_t *in = later < pair->width ? pair->top + 2 * rows * later
                                            : pair->top + pair->ahead + 2 * rows * (later - pair->width);
    for (size_t row = 0; row < rows; row++) {
        prefetch(in + (ptrdiff_t)row * pair->stride, 16 * rows);
    }
}

/* Packs each block at once: these ratios wait for memory, which would stand idle during a pass of its own. */
HELPER void shrink(pixels_pair pair, size_t rows, nv12_view out)
{
    const vector_factors factors = vector_factors_of(pixels_factors_of(pair.red_first));
    for (size_t next = 0; next < pair.width; next += 32) {
        size_t x = pixels_block_at(next, 32, pair.width);
        _Alignas(32) uint8_t shrunk[2][4 * 32];
        for (size_t part = 0; part < 32; part += 8) {
            prefetch_eight(&pair, rows, x + part);
            shrink_eight(pair.top + 2 * rows * (x + part), pair.stride, rows, shrunk[0] + 4 * part,
                         shrunk[1] + 4 * part);
        }
        pack_block(shrunk[0], shrunk[1], &factors, out, x);
    }
}

KERNEL void pixels_avx2_shrink_3_to_2(const pixels_pair *pair, nv12_view out)
{
    shrink(*pair, 3, out);
}

KERNEL void pixels_avx2_shrink_2_to_1(const pixels_pair *pair, nv12_view out)
{
    shrink(*pair, 4, out);
}

KERNEL void pixels_avx2_shrink_3_to_1(const pixels_pair *pair, nv12_view out)
{
    shrink(*pair, 6, out);
}

#endif
