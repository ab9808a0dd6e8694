/* The one definition of the colour maths. It compiles unchanged as C, GLSL (ES 1.00 to 4.50) and HLSL.
 *
 * Every backend works in this order:
 *  1. Filter. A canvas pixel is the area mean of the STORED values that it covers, before any transfer
 *     function, so one bilinear tap can stand for four pixels and all that follows runs once for each canvas
 *     pixel. Where a sampler decodes sRGB and no UNORM view is to be had, pass each tap through
 *     COLOUR_SRGB_ENCODE; that is exact for flat areas, and a little light on fine detail.
 *  2. Make a signal, which is 0 to 1 as an ordinary screen shows it. For each channel v:
 *       sRGB    signal = COLOUR_UNIT(v)
 *       scRGB   light = v
 *       PQ      v = COLOUR_PQ_ROOT(v);  v = COLOUR_PQ_LIGHT(v);  light = COLOUR_BT709_R(r, g, b), and G, B
 *       light   v = COLOUR_LIGHT(light);  v = COLOUR_TONE_MAP(v);  signal = COLOUR_SRGB_ENCODE(v)
 *  3. Luma is COLOUR_Y of the signal. Chroma is COLOUR_CB and COLOUR_CR of the mean signal of four canvas
 *     pixels. Each result is a UNORM value: the byte is 255 times it, rounded to nearest.
 *
 * Negative light and NaN are black and infinity is white. A sample that is not finite may spoil the canvas
 * pixels that it touches, and no others.
 *
 * Every macro takes and gives scalars and may read an argument twice, so pass variables. Shaders need highp.
 * To suit the weakest compilers there is no function, branch, line continuation, float suffix or quote. */
#ifndef CRASHCAM_CAPTURE_COLOUR_MATHS_H
#define CRASHCAM_CAPTURE_COLOUR_MATHS_H
/* clang-format off */

#ifdef __STDC_VERSION__
#include <math.h>
#define COLOUR_MIN(min_a, min_b) fmin(min_a, min_b)
#define COLOUR_MAX(max_a, max_b) fmax(max_a, max_b)
#else
#define COLOUR_MIN(min_a, min_b) min(min_a, min_b)
#define COLOUR_MAX(max_a, max_b) max(max_a, max_b)
#endif

/* In this order of operands, max turns NaN into the lower bound in all three languages. */
#define COLOUR_UNIT(v) COLOUR_MIN(1.0, COLOUR_MAX(0.0, (v)))

/* Light is in scRGB units of 80 nits. The peak is that of PQ, 10,000 nits. */
#define COLOUR_PEAK 125.0
#define COLOUR_LIGHT(v) COLOUR_MIN(COLOUR_PEAK, COLOUR_MAX(0.0, (v)))

/* The ST 2084 curve, in two steps. The lower bound is far below one code and keeps pow away from zero. */
#define COLOUR_PQ_ROOT(v) pow(COLOUR_MIN(1.0, COLOUR_MAX(0.0001, (v))), 0.012683313515655966)
#define COLOUR_PQ_LIGHT(p) (COLOUR_PEAK * pow(((p) - 0.8359375) / (18.8515625 - 18.6875 * (p)), 6.27739463602))

/* BT.2020 light to BT.709 light. A colour outside BT.709 gets a negative channel, which COLOUR_LIGHT clips. */
#define COLOUR_BT709_R(r, g, b) (1.660491 * (r) - 0.587641 * (g) - 0.072850 * (b))
#define COLOUR_BT709_G(r, g, b) (1.132900 * (g) - 0.124551 * (r) - 0.008349 * (b))
#define COLOUR_BT709_B(r, g, b) (1.118730 * (b) - 0.018151 * (r) - 0.100579 * (g))

/* The Reinhard curve, scaled to reach 1 at the peak. It rises all the way and leaves shadows as they are.
 * After encoding, 80 nits is 188 of 255, 203 nits is 221, 400 nits is 236 and 1,000 nits is 247. */
#define COLOUR_TONE_MAP(v) ((1.0 + 1.0 / COLOUR_PEAK) * (v) / (1.0 + (v)))

/* For 0 to 1. The straight part lies above the curve beyond the point where they meet, so min selects. */
#define COLOUR_SRGB_ENCODE(v) COLOUR_MIN(12.92 * (v), 1.055 * pow(COLOUR_MAX(0.0031308, (v)), 1.0 / 2.4) - 0.055)

/* Signal to BT.709 limited range. */
#define COLOUR_Y(r, g, b) (16.0 / 255.0 + 219.0 / 255.0 * (0.2126 * (r) + 0.7152 * (g) + 0.0722 * (b)))
#define COLOUR_CB(r, g, b) (128.0 / 255.0 + 224.0 / 255.0 * (0.5 * (b) - 0.114572 * (r) - 0.385428 * (g)))
#define COLOUR_CR(r, g, b) (128.0 / 255.0 + 224.0 / 255.0 * (0.5 * (r) - 0.454153 * (g) - 0.045847 * (b)))

/* clang-format on */
#endif
