/* A picture to NV12 on the canvas: area filter, tone map and packing in one pass. Run scripts/generate-vulkan
 * and scripts/generate-metal after a change. It uses no sampler, shared memory or small integers, so it
 * translates to any compute API. */
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require

#include "../colour_maths.h"

/* An invocation makes 4 by 2 pixels, which are three whole words. A row of 32 writes 128 bytes in a run, which
 * matters when the canvas is across the bus. */
layout(local_size_x = 32, local_size_y = 2) in;

layout(set = 0, binding = 0) uniform texture2D picture;
layout(set = 0, binding = 1, std430) writeonly buffer Canvas { uint words[]; } canvas;

/* convert_constants in ../compute.h */
layout(push_constant) uniform Constants {
    uvec2 picture_size;
    uvec2 box_origin;
    uvec2 box_size;
    uint row_words;
    uint chroma_word;  /* where the second plane starts */
    uint color_space;  /* CRASHCAM_COLOR_SPACE_* */
    uint decodes_srgb; /* the view gives light, not the stored values */
} constants;

const uint SPACE_SRGB = 1u;
const uint SPACE_PQ = 3u;

vec3 srgb_encode(vec3 v)
{
    return vec3(COLOUR_SRGB_ENCODE(v.r), COLOUR_SRGB_ENCODE(v.g), COLOUR_SRGB_ENCODE(v.b));
}

/* Lengths are in units of which a texel has box_size and a pixel picture_size, so every overlap is exact. */
vec3 area_mean(uvec2 pixel)
{
    uvec2 texel = constants.box_size;
    uvec2 start = pixel * constants.picture_size;
    uvec2 end = start + constants.picture_size;
    uvec2 first = start / texel;
    vec3 sum = vec3(0.0);
    for (uint y = first.y; y * texel.y < end.y; y++) {
        vec3 row = vec3(0.0);
        for (uint x = first.x; x * texel.x < end.x; x++) {
            vec3 value = texelFetch(picture, ivec2(x, y), 0).rgb;
            if (constants.decodes_srgb != 0u) {
                value = srgb_encode(value);
            }
            row += value * float(min(end.x, (x + 1u) * texel.x) - max(start.x, x * texel.x));
        }
        sum += row * float(min(end.y, (y + 1u) * texel.y) - max(start.y, y * texel.y));
    }
    return sum / (float(constants.picture_size.x) * float(constants.picture_size.y));
}

vec3 signal_of(vec3 v)
{
    if (constants.color_space == SPACE_SRGB) {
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

uint byte_of(float value)
{
    return uint(value * 255.0 + 0.5);
}

void main()
{
    /* The box can start or end in the middle of a word. The other half is then border, and is black. */
    uvec2 block = constants.box_origin / uvec2(4u, 2u) + gl_GlobalInvocationID.xy;
    uvec2 corner = block * uvec2(4u, 2u);
    uvec2 box_end = constants.box_origin + constants.box_size;
    if (corner.x >= box_end.x || corner.y >= box_end.y) {
        return;
    }

    uint upper = 0u;
    uint lower = 0u;
    uint chroma = 0u;
    for (uint pair = 0u; pair < 4u; pair += 2u) {
        bool inside = corner.x + pair >= constants.box_origin.x && corner.x + pair < box_end.x;
        vec3 mean = vec3(0.0);
        for (uint i = 0u; i < 4u; i++) {
            uvec2 offset = uvec2(pair + i % 2u, i / 2u);
            vec3 signal = vec3(0.0);
            if (inside) {
                signal = signal_of(area_mean(corner + offset - constants.box_origin));
            }
            uint luma = byte_of(COLOUR_Y(signal.r, signal.g, signal.b)) << (8u * offset.x);
            upper |= offset.y == 0u ? luma : 0u;
            lower |= offset.y == 0u ? 0u : luma;
            mean += 0.25 * signal;
        }
        uint cb = byte_of(COLOUR_CB(mean.r, mean.g, mean.b));
        uint cr = byte_of(COLOUR_CR(mean.r, mean.g, mean.b));
        chroma |= (cb | cr << 8u) << (8u * pair);
    }
    canvas.words[corner.y * constants.row_words + block.x] = upper;
    canvas.words[(corner.y + 1u) * constants.row_words + block.x] = lower;
    canvas.words[constants.chroma_word + block.y * constants.row_words + block.x] = chroma;
}
