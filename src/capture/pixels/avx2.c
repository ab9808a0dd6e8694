/* The AVX2 kernels that filter at any ratio, and the table. */
#include "capture/pixels/avx2.h"

#ifdef PIXELS_AVX2

#include <string.h>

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

HELPER void blend(pixels_rows rows, size_t count, int bits, uint16_t *restrict out)
{
    const __m256i zero = _mm256_setzero_si256();
    for (size_t next = 0; next < rows.width; next += 16) {
        size_t x = pixels_block_at(next, 16, rows.width);
        __m256i sums[4] = {zero, zero, zero, zero};
        for (size_t row = 0; row < count; row++) {
            const uint8_t *in = pixels_row(&rows, row) + 4 * x;
            __m256i weight = _mm256_set1_epi16((short)rows.fixed_weights[row]);
            prefetch(in + rows.ahead, 64);
            add_weighted(load(in), weight, bits, sums);
            add_weighted(load(in + 32), weight, bits, sums + 2);
        }
        store_sums(out + 4 * x, bits, sums);
        store_sums(out + 4 * x + 32, bits, sums + 2);
    }
}

/* The usual counts of rows become constants, so that the weights stay in registers. */
HELPER void blend_unrolled(const pixels_rows *rows, int bits, uint16_t *out)
{
    switch (rows->count) {
    case 1:
        blend(*rows, 1, bits, out);
        break;
    case 2:
        blend(*rows, 2, bits, out);
        break;
    case 3:
        blend(*rows, 3, bits, out);
        break;
    case 4:
        blend(*rows, 4, bits, out);
        break;
    default:
        blend(*rows, rows->count, bits, out);
    }
}

static KERNEL void blend8(const pixels_rows *rows, uint16_t *out)
{
    blend_unrolled(rows, 8, out);
}

static KERNEL void blend10(const pixels_rows *rows, uint16_t *out)
{
    blend_unrolled(rows, 10, out);
}

/* One canvas column of each row, as the sums of its even and of its odd taps. Columns start anywhere, and
 * filling a second lane would cost more than it saves. */
HELPER void column(const uint16_t *const in[2], const taps_columns *taps, size_t x, size_t count, __m128i sums[2])
{
    const __m128i spread = _mm_setr_epi8(0, 1, 0, 1, 0, 1, 0, 1, 2, 3, 2, 3, 2, 3, 2, 3);
    size_t first = taps->first[x];
    sums[0] = sums[1] = _mm_setzero_si128();
    for (size_t tap = 0; tap < count; tap += 2) {
        int32_t two_weights;
        memcpy(&two_weights, taps->fixed_weights + x * count + tap, sizeof two_weights);
        __m128i weights = _mm_shuffle_epi8(_mm_cvtsi32_si128(two_weights), spread);
        for (size_t row = 0; row < 2; row++) {
            sums[row] =
                _mm_add_epi16(sums[row], _mm_mulhrs_epi16(weights, load_lane(in[row] + 4 * (first + tap))));
        }
    }
}

HELPER __m128i two_pixels(__m128i left, __m128i right)
{
    enum { FRACTION_BITS = PIXELS_FRACTION_BITS + TAPS_COLUMN_BITS - 15 };
    __m128i sums = _mm_add_epi16(_mm_blend_epi32(left, right, 0xc), _mm_alignr_epi8(right, left, 8));
    return _mm_mulhrs_epi16(sums, _mm_set1_epi16(1 << (15 - FRACTION_BITS)));
}

HELPER void squeeze_by(uint16_t *const in[2], taps_columns taps, size_t count, uint8_t *const out[2])
{
    const uint16_t *const from[2] = {in[0], in[1]};
    uint8_t *const to[2] = {out[0], out[1]};
    for (size_t x = 0; x < taps.width; x += 4) {
        __m128i sums[4][2];
        for (size_t i = 0; i < 4; i++) {
            column(from, &taps, x + i, count, sums[i]);
        }
        for (size_t row = 0; row < 2; row++) {
            store_lane(to[row] + 4 * x, _mm_packus_epi16(two_pixels(sums[0][row], sums[1][row]),
                                                         two_pixels(sums[2][row], sums[3][row])));
        }
    }
}

static KERNEL void squeeze(uint16_t *const in[2], const taps_columns *columns, uint8_t *const out[2])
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

static KERNEL void blend_packed(const pixels_rows *source_rows, const pixels_layout *layout, float *out)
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
            prefetch(in + rows.ahead, 64);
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

static KERNEL void blend_half(const pixels_rows *source_rows, float *out)
{
    const pixels_rows rows = *source_rows;
    const __m256 zero = _mm256_setzero_ps();
    for (size_t next = 0; next < rows.width; next += 8) {
        size_t x = pixels_block_at(next, 8, rows.width);
        __m256 sums[4] = {zero, zero, zero, zero};
        for (size_t row = 0; row < rows.count; row++) {
            const uint8_t *in = pixels_row(&rows, row) + 8 * x;
            __m256 weight = _mm256_set1_ps(rows.weights[row]);
            prefetch(in + rows.ahead, 64);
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

static KERNEL void squeeze_float(float *const in[2], const taps_columns *columns, const pixels_planes *out)
{
    PIXELS_WITH_CONSTANT_TAPS(squeeze_float_by, in, *columns, out);
}

const pixels_kernels pixels_avx2_kernels = {
    .name = "avx2",
    .shrink = {[PIXELS_1_TO_1] = pixels_avx2_pack,
               [PIXELS_3_TO_2] = pixels_avx2_shrink_3_to_2,
               [PIXELS_2_TO_1] = pixels_avx2_shrink_2_to_1,
               [PIXELS_3_TO_1] = pixels_avx2_shrink_3_to_1},
    .blend8 = blend8,
    .blend10 = blend10,
    .squeeze = squeeze,
    .blend_packed = blend_packed,
    .blend_half = blend_half,
    .squeeze_float = squeeze_float,
};

#endif
