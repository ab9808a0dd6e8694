/* The second pass: Y, Cb and Cr to the bytes of NV12, four to a pixel, because RGBA8 is the one format that every
 * context can draw to and read back. The rows of chroma follow those of luma. */

uniform sampler2D picture;
uniform vec2 given[3];
#define TEXEL given[0]
#define BOX_SIZE given[1]

void main()
{
    vec2 at = floor(gl_FragCoord.xy) * vec2(4.0, 1.0);
    if (at.y < BOX_SIZE.y) {
        RESULT = vec4(SAMPLE(picture, (at + vec2(0.5, 0.5)) * TEXEL).x, SAMPLE(picture, (at + vec2(1.5, 0.5)) * TEXEL).x,
                      SAMPLE(picture, (at + vec2(2.5, 0.5)) * TEXEL).x, SAMPLE(picture, (at + vec2(3.5, 0.5)) * TEXEL).x);
    } else {
        /* A tap on the corner that four pixels share is their mean. */
        at.y = 2.0 * (at.y - BOX_SIZE.y);
        RESULT = vec4(SAMPLE(picture, (at + vec2(1.0, 1.0)) * TEXEL).yz, SAMPLE(picture, (at + vec2(3.0, 1.0)) * TEXEL).yz);
    }
}
