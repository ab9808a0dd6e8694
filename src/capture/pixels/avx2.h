/* What the kernels for x86-64 with AVX2, FMA and F16C share. portable.c says more plainly what each one does.
 * A vector is two lanes of 16 bytes, and shuffles across them are slow, so many loads fill each lane apart. */
#ifndef CRASHCAM_CAPTURE_PIXELS_AVX2_H
#define CRASHCAM_CAPTURE_PIXELS_AVX2_H

#include "capture/pixels/kernels.h"

#ifdef PIXELS_AVX2

#include <immintrin.h>

#if defined(__GNUC__) || defined(__clang__)
#define KERNEL __attribute__((target("avx2,fma,f16c")))
#define HELPER static inline __attribute__((target("avx2,fma,f16c"), always_inline))
#else
#define KERNEL
#define HELPER static __forceinline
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

HELPER void store_lane(void *at, __m128i value)
{
    _mm_storeu_si128(at, value);
}

HELPER void store_lanes(void *low, void *high, __m256i value)
{
    store_lane(low, _mm256_castsi256_si128(value));
    store_lane(high, _mm256_extracti128_si256(value, 1));
}

/* The hardware's own prefetching stops at each page, and so starts cold on every row. */
HELPER void prefetch(const uint8_t *at, size_t bytes)
{
    for (size_t line = 0; line < bytes; line += 64) {
        _mm_prefetch((const char *)at + line, _MM_HINT_T0);
    }
}

pixels_shrink pixels_avx2_pack, pixels_avx2_shrink_3_to_2, pixels_avx2_shrink_2_to_1, pixels_avx2_shrink_3_to_1;

#endif
#endif
