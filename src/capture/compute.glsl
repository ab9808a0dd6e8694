/* A picture to NV12 on the canvas: area filter, tone map and packing in one compute pass. It follows colour_maths.h
 * and an API's own convert.comp, which declares:
 *
 *   constants      convert_constants of compute.h
 *   canvas.words   the target
 *   value_at(x, y) the picture at a place in texels from its top left
 *   FILTERS        value_at is bilinear, so that a tap weighs 2 by 2 texels; else it gives the nearest one
 *   TONE_MAPS      the colour space may be other than sRGB
 *   WHOLE_RATIO    if defined, a canvas pixel is exactly this many texels a side, and none needs decoding
 *
 * Run scripts/generate-vulkan and scripts/generate-metal after a change. It uses no shared memory or small integers,
 * so it translates to any compute API. */

/* An invocation makes 4 by 2 pixels, which are three whole words. A row of 32 writes 128 bytes in a run, which
 * matters when the canvas is across the bus. */
layout(local_size_x = 32, local_size_y = 2) in;

const uint SPACE_SRGB = 1u;
const uint SPACE_PQ = 3u;

/* Less than this of a texel is rounding. */
const float SLIVER = 0.002;

/* What two neighbouring canvas pixels cover along one axis, in texels. */
struct Spans {
    vec2 start, end;
    vec2 first, last; /* whole texels */
};

/* For each of the two, where to read and how much that counts. */
struct Taps {
    vec2 place, weight;
};

/* The four pixels that share their chroma. */
struct Quad {
    vec3 upper_left, upper_right, lower_left, lower_right;
};

Spans spans_of(uint pixel, float ratio, float size)
{
    float sliver = SLIVER * min(ratio, 1.0);
    vec2 start = vec2(float(pixel), float(pixel + 1u)) * ratio;
    vec2 end = min(start + vec2(ratio), vec2(size));
    return Spans(start, end, floor(start + vec2(sliver)), ceil(end - vec2(sliver)) - vec2(1.0));
}

/* A tap with no weight stays inside its span: zero times a neighbour's NaN is not zero. */
Taps taps_of(Spans spans, uint skipped)
{
    vec2 at = spans.first + vec2(float(skipped));
    vec2 weight = max(min(at + vec2(1.0), spans.end) - max(at, spans.start), vec2(0.0));
    vec2 place = min(at, spans.last) + vec2(0.5);
    if (!FILTERS) {
        return Taps(place, weight);
    }
    vec2 second = clamp(spans.end - at - 1.0, 0.0, 1.0);
    weight += second;
    return Taps(place + second / max(weight, SLIVER * SLIVER), weight);
}

vec3 srgb_encode(vec3 v)
{
    return vec3(COLOUR_SRGB_ENCODE(v.r), COLOUR_SRGB_ENCODE(v.g), COLOUR_SRGB_ENCODE(v.b));
}

Quad read_quad(Taps across, Taps down)
{
    return Quad(value_at(across.place.x, down.place.x), value_at(across.place.y, down.place.x),
                value_at(across.place.x, down.place.y), value_at(across.place.y, down.place.y));
}

Quad encoded(Quad q)
{
    return Quad(srgb_encode(q.upper_left), srgb_encode(q.upper_right), srgb_encode(q.lower_left),
                srgb_encode(q.lower_right));
}

Quad plus(Quad sum, Quad q, Taps across, Taps down)
{
    return Quad(sum.upper_left + q.upper_left * (across.weight.x * down.weight.x),
                sum.upper_right + q.upper_right * (across.weight.y * down.weight.x),
                sum.lower_left + q.lower_left * (across.weight.x * down.weight.y),
                sum.lower_right + q.lower_right * (across.weight.y * down.weight.y));
}

/* Adds up the texels under two quads, which start at `left_x` and `right_x` in row `top` of the box. */
#ifdef WHOLE_RATIO
vec3 sum_under(uint x, uint y)
{
    vec2 first = vec2(float(x), float(y)) * float(WHOLE_RATIO) + vec2(0.5);
    vec3 sum = vec3(0.0);
    for (int i = 0; i < WHOLE_RATIO * WHOLE_RATIO; i++) {
        sum += value_at(first.x + float(i % WHOLE_RATIO), first.y + float(i / WHOLE_RATIO));
    }
    return sum;
}

Quad quad_at(uint x, uint y)
{
    return Quad(sum_under(x, y), sum_under(x + 1u, y), sum_under(x, y + 1u), sum_under(x + 1u, y + 1u));
}

void gather(uint left_x, uint right_x, uint top, out Quad left, out Quad right)
{
    left = quad_at(left_x, top);
    right = quad_at(right_x, top);
}
#else
void gather(uint left_x, uint right_x, uint top, out Quad left, out Quad right)
{
    Spans left_spans = spans_of(left_x, constants.ratio.x, constants.picture_size.x);
    Spans right_spans = spans_of(right_x, constants.ratio.x, constants.picture_size.x);
    Spans rows = spans_of(top, constants.ratio.y, constants.picture_size.y);

    /* Every invocation takes the same turns, and a turn's eight reads wait for the memory together. */
    left = Quad(vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
    right = left;
    uint stride = FILTERS ? 2u : 1u;
    uint x = 0u;
    uint y = 0u;
    do {
        Taps down = taps_of(rows, y);
        Taps left_taps = taps_of(left_spans, x);
        Taps right_taps = taps_of(right_spans, x);
        Quad left_read = read_quad(left_taps, down);
        Quad right_read = read_quad(right_taps, down);
        if (!FILTERS && constants.decodes_srgb != 0u) {
            left_read = encoded(left_read);
            right_read = encoded(right_read);
        }
        left = plus(left, left_read, left_taps, down);
        right = plus(right, right_read, right_taps, down);
        x = x + stride < constants.reach.x ? x + stride : 0u;
        y += x == 0u ? stride : 0u;
    } while (y < constants.reach.y);
}
#endif

vec3 signal_of(vec3 v)
{
    if (!TONE_MAPS || constants.color_space == SPACE_SRGB) {
        return vec3(COLOUR_UNIT(v.r), COLOUR_UNIT(v.g), COLOUR_UNIT(v.b));
    }
    if (constants.color_space == SPACE_PQ) {
        v = vec3(COLOUR_PQ_ROOT(v.r), COLOUR_PQ_ROOT(v.g), COLOUR_PQ_ROOT(v.b));
        v = vec3(COLOUR_PQ_LIGHT(v.r), COLOUR_PQ_LIGHT(v.g), COLOUR_PQ_LIGHT(v.b));
        v = vec3(COLOUR_BT709_R(v.r, v.g, v.b), COLOUR_BT709_G(v.r, v.g, v.b), COLOUR_BT709_B(v.r, v.g, v.b));
    }
    v = vec3(COLOUR_LIGHT(v.r), COLOUR_LIGHT(v.g), COLOUR_LIGHT(v.b));
    return srgb_encode(vec3(COLOUR_TONE_MAP(v.r), COLOUR_TONE_MAP(v.g), COLOUR_TONE_MAP(v.b)));
}

uint two_bytes(float first, float second)
{
    return uint(first * 255.0 + 0.5) | uint(second * 255.0 + 0.5) << 8u;
}

/* Two bytes each of the upper row, the lower row and the chroma. A quad outside the box is border, and black. */
uvec3 bytes_of(Quad sum, bool inside)
{
    float share = 1.0 / (constants.ratio.x * constants.ratio.y);
    vec3 a = signal_of(sum.upper_left * share);
    vec3 b = signal_of(sum.upper_right * share);
    vec3 c = signal_of(sum.lower_left * share);
    vec3 d = signal_of(sum.lower_right * share);
    vec3 mean = (a + b + c + d) * 0.25;
    return uvec3(inside ? two_bytes(COLOUR_Y(a.r, a.g, a.b), COLOUR_Y(b.r, b.g, b.b)) : 0x1010u,
                 inside ? two_bytes(COLOUR_Y(c.r, c.g, c.b), COLOUR_Y(d.r, d.g, d.b)) : 0x1010u,
                 inside ? two_bytes(COLOUR_CB(mean.r, mean.g, mean.b), COLOUR_CR(mean.r, mean.g, mean.b)) : 0x8080u);
}

void convert()
{
    uvec2 block = constants.box_origin / uvec2(4u, 2u) + gl_GlobalInvocationID.xy;
    uvec2 corner = block * uvec2(4u, 2u);
    uvec2 box_end = constants.box_origin + constants.box_size;
    if (corner.x >= box_end.x || corner.y >= box_end.y) {
        return;
    }
    /* The box can start or end in the middle of a word. The quad outside it then reads what the other does. */
    uint left_x = max(corner.x, constants.box_origin.x);
    uint right_x = min(corner.x + 2u, box_end.x - 2u);
    Quad left, right;
    gather(left_x - constants.box_origin.x, right_x - constants.box_origin.x, corner.y - constants.box_origin.y, left,
           right);

    uvec3 low = bytes_of(left, left_x == corner.x);
    uvec3 high = bytes_of(right, right_x == corner.x + 2u);
    canvas.words[corner.y * constants.row_words + block.x] = low.x | high.x << 16u;
    canvas.words[(corner.y + 1u) * constants.row_words + block.x] = low.y | high.y << 16u;
    canvas.words[constants.chroma_word + block.y * constants.row_words + block.x] = low.z | high.z << 16u;
}
