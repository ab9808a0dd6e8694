/* The first pass: the area mean of the stored values under each canvas pixel, as Y, Cb and Cr. Row 0 is the top.
 * It follows colour_maths.h, and a prelude that sets SCRGB, PQ, SAMPLER_DECODES, TAPS and the dialect's macros. */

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

/* TAPS along each axis, where that is few enough to do without loops; else 0. Then the loops end by themselves, but
 * GLSL ES 1.00 wants a constant bound. The largest ratio is 192: the largest picture on the smallest canvas. */
#define MOST_TAPS 200
/* Less than this of a pixel is rounding, and not worth a tap. */
#define SLIVER 0.004

/* Along both axes: where to sample, and with what weight, for the part of `start` to `end` from pixel `at` on. */
void tap(vec2 at, vec2 start, vec2 end, out vec2 place, out vec2 weight)
{
    vec2 second = clamp(end - at - 1.0, 0.0, PIXELS_A_TAP - 1.0);
    weight = max(min(at + 1.0, end) - max(at, start), 0.0) + second;
    place = min(at, ceil(end) - 1.0) + 0.5 + second / max(weight, SLIVER * SLIVER);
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
    vec2 origin = vec2(0.0, ROWS.x) * texel;
    vec2 scale = vec2(1.0, ROWS.y) * texel;
    vec2 start = floor(gl_FragCoord.xy) * RATIO;
    vec2 end = min(start + RATIO, PICTURE_SIZE);
    vec2 sliver = SLIVER * min(RATIO, 1.0);
    vec2 first = floor(start + sliver);
    vec2 place, weight;
#if TAPS == 1
    tap(first, start, end, place, weight);
    return stored(origin + scale * place);
#elif TAPS == 2
    vec2 far_place, far_weight;
    tap(first, start, end, place, weight);
    tap(first + PIXELS_A_TAP, start, end, far_place, far_weight);
    vec4 at = origin.xyxy + scale.xyxy * vec4(place, far_place);
    vec2 far = far_weight / (weight + far_weight);
    return mix(mix(stored(at.xy), stored(at.zy), far.x), mix(stored(at.xw), stored(at.zw), far.x), far.y);
#else
    vec2 taps = ceil((end - sliver - first) / PIXELS_A_TAP);
    vec4 sum = vec4(0.0);
    for (int j = 0; j < MOST_TAPS; j++) {
        for (int i = 0; i < MOST_TAPS; i++) {
            tap(first + PIXELS_A_TAP * vec2(float(i), float(j)), start, end, place, weight);
            sum += vec4(stored(origin + scale * place), 1.0) * (weight.x * weight.y);
            if (float(i + 1) >= taps.x) {
                break;
            }
        }
        if (float(j + 1) >= taps.y) {
            break;
        }
    }
    return sum.rgb / sum.a;
#endif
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
