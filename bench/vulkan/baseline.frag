/* The cheapest draw there is: one fetch a pixel. */
#version 450
#extension GL_EXT_samplerless_texture_functions : require

layout(set = 0, binding = 0) uniform texture2D scratch;
layout(location = 0) out vec4 colour;

void main()
{
    colour = texelFetch(scratch, ivec2(gl_FragCoord.xy), 0);
}
