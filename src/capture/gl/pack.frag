/* The second pass: Y, Cb and Cr to the bytes of NV12, four to a pixel, because RGBA8 is the one format that every
 * context can draw to and read back. The rows of chroma follow those of luma. */

uniform sampler2D picture;
uniform vec2 given[3];
#define TEXEL given[0]
#define BOX_SIZE given[1]

void main()
{
    vec2 at = floor(gl_FragCoord.xy) * vec2(4.0, 1.0);
    /* Luma is four pixels' own. For chroma, a tap on the corner that four pixels share is their mean. */
    bool luma = at.y < BOX_SIZE.y;
    vec2 place = (luma ? at + 0.5 : vec2(at.x, 2.0 * (at.y - BOX_SIZE.y)) + 1.0) * TEXEL;
    vec2 across = vec2(TEXEL.x, 0.0);
    vec3 first = SAMPLE(picture, place).xyz;
    vec3 third = SAMPLE(picture, place + 2.0 * across).xyz;
    if (luma) {
        RESULT = vec4(first.x, SAMPLE(picture, place + across).x, third.x, SAMPLE(picture, place + 3.0 * across).x);
    } else {
        RESULT = vec4(first.yz, third.yz);
    }
}
