/* The first pass: the area mean of the stored values under each canvas pixel, as Y, Cb and Cr. Row 0 is the top.
 * It follows colour_maths.h, and a prelude that sets SCRGB, PQ, SAMPLER_DECODES and the dialect's macros. */

uniform sampler2D picture;
uniform vec2 given[3];
#define RATIO given[0]        /* picture pixels to a canvas pixel */
#define ROWS given[1]         /* the texture's row is ROWS.x + ROWS.y * the picture's */
#define PICTURE_SIZE given[2]

/* One bilinear tap weighs two pixels along each axis, unless the sampler decodes them before it does. */
#if SAMPLER_DECODES
#define PIXELS_A_TAP 1.0
#else
#define PIXELS_A_TAP 2.0
#endif

/* GLSL ES 1.00 wants constant bounds. The largest ratio is 192: the largest picture on the smallest canvas. */
#define MOST_TAPS 200
/* Less than this of a pixel is rounding, and not worth a tap. */
#define SLIVER 0.004

/* Where to sample, and with what weight, for the part of `start` to `end` that begins at pixel `at`. */
vec2 tap(float at, float start, float end)
{
    float first = min(at + 1.0, end) - max(at, start);
    float second = clamp(end - at - 1.0, 0.0, PIXELS_A_TAP - 1.0);
    return vec2(at + 0.5 + second / (first + second), first + second);
}

vec3 stored(vec2 at)
{
    vec3 v = SAMPLE(picture, at).rgb;
#if SAMPLER_DECODES
    v = vec3(COLOUR_SRGB_ENCODE(v.r), COLOUR_SRGB_ENCODE(v.g), COLOUR_SRGB_ENCODE(v.b));
#endif
    return v;
}

vec3 area_mean()
{
    vec2 texel = 1.0 / TEXTURE_SIZE(picture, PICTURE_SIZE);
    vec2 start = floor(gl_FragCoord.xy) * RATIO;
    vec2 end = min(start + RATIO, PICTURE_SIZE);
    vec2 sliver = SLIVER * min(RATIO, 1.0);
    vec2 first = floor(start + sliver);
    vec2 taps = ceil((end - sliver - first) / PIXELS_A_TAP);
    vec4 sum = vec4(0.0);
    for (int j = 0; j < MOST_TAPS; j++) {
        vec2 y = tap(first.y + PIXELS_A_TAP * float(j), start.y, end.y);
        float row = (ROWS.x + ROWS.y * y.x) * texel.y;
        for (int i = 0; i < MOST_TAPS; i++) {
            vec2 x = tap(first.x + PIXELS_A_TAP * float(i), start.x, end.x);
            sum += vec4(stored(vec2(x.x * texel.x, row)), 1.0) * (x.y * y.y);
            if (float(i + 1) >= taps.x) {
                break;
            }
        }
        if (float(j + 1) >= taps.y) {
            break;
        }
    }
    return sum.rgb / sum.a;
}

float signal_of(float v)
{
#if SCRGB || PQ
    v = COLOUR_LIGHT(v);
    v = COLOUR_TONE_MAP(v);
    return COLOUR_SRGB_ENCODE(v);
#else
    return COLOUR_UNIT(v);
#endif
}

void main()
{
    vec3 v = area_mean();
#if PQ
    v = vec3(COLOUR_PQ_ROOT(v.r), COLOUR_PQ_ROOT(v.g), COLOUR_PQ_ROOT(v.b));
    v = vec3(COLOUR_PQ_LIGHT(v.r), COLOUR_PQ_LIGHT(v.g), COLOUR_PQ_LIGHT(v.b));
    v = vec3(COLOUR_BT709_R(v.r, v.g, v.b), COLOUR_BT709_G(v.r, v.g, v.b), COLOUR_BT709_B(v.r, v.g, v.b));
#endif
    v = vec3(signal_of(v.r), signal_of(v.g), signal_of(v.b));
    RESULT = vec4(COLOUR_Y(v.r, v.g, v.b), COLOUR_CB(v.r, v.g, v.b), COLOUR_CR(v.r, v.g, v.b), 1.0);
}
