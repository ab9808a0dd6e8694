/* OpenGL's side of ../compute.glsl. It follows a prelude that sets BINDING and that file's switches. */

uniform sampler2D picture; /* its sampler is bilinear or nearest, as FILTERS says */
layout(std430, binding = BINDING) buffer Canvas { uint words[]; } canvas;

/* The words of convert_constants, then two floats: the texture's row is the first plus the second times ours. */
uniform uvec4 given[4];

struct Constants {
    vec2 picture_size, ratio;
    uvec2 box_origin, box_size, reach;
    uint row_words, chroma_word, color_space, decodes_srgb;
};

Constants constants;
vec2 origin, scale;

vec3 value_at(float x, float y)
{
    return textureLod(picture, origin + scale * vec2(x, y), 0.0).rgb;
}

void convert();

void main()
{
    constants = Constants(uintBitsToFloat(given[0].xy), uintBitsToFloat(given[0].zw), given[1].xy, given[1].zw,
                          given[2].xy, given[2].z, given[2].w, given[3].x, given[3].y);
    vec2 texel = 1.0 / vec2(textureSize(picture, 0));
    origin = vec2(0.0, uintBitsToFloat(given[3].z)) * texel;
    scale = vec2(1.0, uintBitsToFloat(given[3].w)) * texel;
    convert();
}
