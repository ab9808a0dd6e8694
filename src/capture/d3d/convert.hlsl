/* The shaders of both Direct3D backends; colour_maths.h comes before this text. They have no loop, function or early
 * return, because Wine 8's compiler refuses some of those and silently miscompiles the others. */

/* Nor does it put a macro's arguments into the arguments of another macro, so these two must have none. */
#undef COLOUR_MIN
#undef COLOUR_MAX
#define COLOUR_MIN min
#define COLOUR_MAX max

Texture2D source : register(t0);
SamplerState bilinear : register(s0);

/* d3d_constants */
cbuffer constants : register(b0)
{
    float4 scale; /* xy: source texels for each target pixel; zw: one over the size of the source texture */
    float4 frame; /* xy: the centre of the picture's last texel; z: the target row at which this pass starts */
};

#if defined(TRIANGLE)

float4 main(uint id : SV_VertexID) : SV_Position
{
    float corner = id;
    float top = floor(corner * 0.5);
    return float4((corner - 2.0 * top) * 4.0 - 1.0, 1.0 - top * 4.0, 0.0, 1.0);
}

#elif defined(LUMA)

/* Four bytes of NV12 for each target pixel, here and in CHROMA. */
float4 main(float4 position : SV_Position) : SV_Target
{
    float2 first = (floor(position.xy) * scale.xy + 0.5) * scale.zw;
    float2 next = float2(scale.z, 0.0);
    float4 a = source.Sample(bilinear, first);
    float4 b = source.Sample(bilinear, first + next);
    float4 c = source.Sample(bilinear, first + 2.0 * next);
    float4 d = source.Sample(bilinear, first + 3.0 * next);
    return float4(COLOUR_Y(a.x, a.y, a.z), COLOUR_Y(b.x, b.y, b.z), COLOUR_Y(c.x, c.y, c.z), COLOUR_Y(d.x, d.y, d.z));
}

#elif defined(CHROMA)

/* A tap on the corner that four pixels share is their mean. */
float4 main(float4 position : SV_Position) : SV_Target
{
    float2 first = (floor(position.xy - float2(0.0, frame.z)) * scale.xy + 1.0) * scale.zw;
    float4 a = source.Sample(bilinear, first);
    float4 b = source.Sample(bilinear, first + float2(2.0 * scale.z, 0.0));
    return float4(COLOUR_CB(a.x, a.y, a.z), COLOUR_CR(a.x, a.y, a.z), COLOUR_CB(b.x, b.y, b.z), COLOUR_CR(b.x, b.y, b.z));
}

#else

/* The exact area mean, for up to three source texels a pixel. Along each axis the area then touches at most four
 * texels, and two bilinear taps can give each of those any weight. */
float4 main(float4 position : SV_Position) : SV_Target
{
    float2 start = floor(position.xy) * scale.xy;
    float2 origin = floor(start);
    float2 reach = start - origin + scale.xy;
    float2 weight1 = saturate(reach - 1.0);
    float2 weight3 = saturate(reach - 3.0);
    float2 weight23 = saturate(reach - 2.0) + weight3;
    float2 weight01 = scale.xy - weight23;
    /* A tap with no weight must stay inside the area too: zero times a neighbour's NaN is not zero. */
    float2 last = min(origin - floor(0.001 - reach) - 0.5, frame.xy);
    float2 first_tap = min(origin + 0.5 + weight1 / weight01, last) * scale.zw;
    float2 second_tap = min(origin + 2.5 + weight3 / max(weight23, 0.000001), last) * scale.zw;
    float2 second = weight23 / scale.xy;
    float2 first = 1.0 - second;
    float4 mean = first.y * (first.x * source.Sample(bilinear, first_tap) +
                             second.x * source.Sample(bilinear, float2(second_tap.x, first_tap.y))) +
                  second.y * (first.x * source.Sample(bilinear, float2(first_tap.x, second_tap.y)) +
                              second.x * source.Sample(bilinear, second_tap));
    float3 v = mean.xyz;
#if defined(FROM_PQ)
    float3 root = COLOUR_PQ_ROOT(v);
    float3 wide = COLOUR_PQ_LIGHT(root);
    v = float3(COLOUR_BT709_R(wide.x, wide.y, wide.z), COLOUR_BT709_G(wide.x, wide.y, wide.z),
               COLOUR_BT709_B(wide.x, wide.y, wide.z));
#endif
#if defined(FROM_PQ) || defined(FROM_SCRGB)
    float3 light = COLOUR_LIGHT(v);
    float3 mapped = COLOUR_TONE_MAP(light);
    v = COLOUR_SRGB_ENCODE(mapped);
#endif
    /* For an sRGB picture the UNORM target does the work of COLOUR_UNIT. */
    return float4(v, 1.0);
}

#endif
