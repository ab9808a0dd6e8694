/* Vulkan's side of ../compute.glsl. With NO_SAMPLER defined it is Metal's, which has only the general variant. */
#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_samplerless_texture_functions : require

#include "../colour_maths.h"

layout(set = 0, binding = 0) uniform texture2D picture;
layout(set = 0, binding = 1, std430) writeonly buffer Canvas { uint words[]; } canvas;

#ifdef NO_SAMPLER
const bool FILTERS = false;
const bool TONE_MAPS = true;
#else
layout(set = 0, binding = 2) uniform sampler bilinear; /* its coordinates are texels */
layout(constant_id = 0) const bool FILTERS = true;
layout(constant_id = 1) const bool TONE_MAPS = false;
#endif

layout(push_constant) uniform Constants {
    vec2 picture_size, ratio;
    uvec2 box_origin, box_size, reach;
    uint row_words, chroma_word, color_space, decodes_srgb;
} constants;

vec3 value_at(float x, float y)
{
#ifndef NO_SAMPLER
    if (FILTERS) {
        return textureLod(sampler2D(picture, bilinear), vec2(x, y), 0.0).rgb;
    }
#endif
    return texelFetch(picture, ivec2(int(x), int(y)), 0).rgb;
}

#include "../compute.glsl"

void main()
{
    convert();
}
