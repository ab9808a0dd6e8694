/* Made by scripts/generate-metal from convert.comp.
 * Source: 6b97d75909b4756cb332950cd183131e11ddc2216ce98edf1c5a9c333d1cd3bb */
#pragma clang diagnostic ignored "-Wmissing-prototypes"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Constants
{
    uint2 picture_size;
    uint2 box_origin;
    uint2 box_size;
    uint row_words;
    uint chroma_word;
    uint color_space;
    uint decodes_srgb;
};

struct Canvas
{
    uint words[1];
};

constant uint3 gl_WorkGroupSize [[maybe_unused]] = uint3(32u, 2u, 1u);

static inline __attribute__((always_inline))
float3 srgb_encode(thread const float3& v)
{
    return float3(fast::min(12.9200000762939453125 * v.x, (1.05499994754791259765625 * pow(fast::max(0.003130800090730190277099609375, v.x), 0.4166666567325592041015625)) - 0.054999999701976776123046875), fast::min(12.9200000762939453125 * v.y, (1.05499994754791259765625 * pow(fast::max(0.003130800090730190277099609375, v.y), 0.4166666567325592041015625)) - 0.054999999701976776123046875), fast::min(12.9200000762939453125 * v.z, (1.05499994754791259765625 * pow(fast::max(0.003130800090730190277099609375, v.z), 0.4166666567325592041015625)) - 0.054999999701976776123046875));
}

static inline __attribute__((always_inline))
float3 area_mean(thread const uint2& pixel, constant Constants& constants, texture2d<float> picture)
{
    uint2 texel = constants.box_size;
    uint2 start = pixel * constants.picture_size;
    uint2 end = start + constants.picture_size;
    uint2 first = start / texel;
    float3 sum = float3(0.0);
    for (uint y = first.y; (y * texel.y) < end.y; y++)
    {
        float3 row = float3(0.0);
        for (uint x = first.x; (x * texel.x) < end.x; x++)
        {
            float3 value = picture.read(uint2(int2(int(x), int(y))), 0).xyz;
            if (constants.decodes_srgb != 0u)
            {
                float3 param = value;
                value = srgb_encode(param);
            }
            row += (value * float(min(end.x, ((x + 1u) * texel.x)) - max(start.x, (x * texel.x))));
        }
        sum += (row * float(min(end.y, ((y + 1u) * texel.y)) - max(start.y, (y * texel.y))));
    }
    return sum / float3(float(constants.picture_size.x) * float(constants.picture_size.y));
}

static inline __attribute__((always_inline))
float3 signal_of(thread float3& v, constant Constants& constants)
{
    if (constants.color_space == 1u)
    {
        return float3(fast::min(1.0, fast::max(0.0, v.x)), fast::min(1.0, fast::max(0.0, v.y)), fast::min(1.0, fast::max(0.0, v.z)));
    }
    if (constants.color_space == 3u)
    {
        v = float3(pow(fast::min(1.0, fast::max(9.9999997473787516355514526367188e-05, v.x)), 0.0126833133399486541748046875), pow(fast::min(1.0, fast::max(9.9999997473787516355514526367188e-05, v.y)), 0.0126833133399486541748046875), pow(fast::min(1.0, fast::max(9.9999997473787516355514526367188e-05, v.z)), 0.0126833133399486541748046875));
        v = float3(125.0 * pow((v.x - 0.8359375) / (18.8515625 - (18.6875 * v.x)), 6.277394771575927734375), 125.0 * pow((v.y - 0.8359375) / (18.8515625 - (18.6875 * v.y)), 6.277394771575927734375), 125.0 * pow((v.z - 0.8359375) / (18.8515625 - (18.6875 * v.z)), 6.277394771575927734375));
        v = float3(((1.66049098968505859375 * v.x) - (0.5876410007476806640625 * v.y)) - (0.072849996387958526611328125 * v.z), ((1.1328999996185302734375 * v.y) - (0.124550998210906982421875 * v.x)) - (0.00834899954497814178466796875 * v.z), ((1.11872994899749755859375 * v.z) - (0.01815100014209747314453125 * v.x)) - (0.100579001009464263916015625 * v.y));
    }
    v = float3(fast::min(125.0, fast::max(0.0, v.x)), fast::min(125.0, fast::max(0.0, v.y)), fast::min(125.0, fast::max(0.0, v.z)));
    float3 param = float3((1.00800001621246337890625 * v.x) / (1.0 + v.x), (1.00800001621246337890625 * v.y) / (1.0 + v.y), (1.00800001621246337890625 * v.z) / (1.0 + v.z));
    return srgb_encode(param);
}

static inline __attribute__((always_inline))
uint byte_of(thread const float& value)
{
    return uint((value * 255.0) + 0.5);
}

kernel void crashcam_convert(constant Constants& constants [[buffer(0)]], device Canvas& canvas [[buffer(1)]], texture2d<float> picture [[texture(0)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    uint2 block = (constants.box_origin / uint2(4u, 2u)) + gl_GlobalInvocationID.xy;
    uint2 corner = block * uint2(4u, 2u);
    uint2 box_end = constants.box_origin + constants.box_size;
    bool _409 = corner.x >= box_end.x;
    bool _418;
    if (!_409)
    {
        _418 = corner.y >= box_end.y;
    }
    else
    {
        _418 = _409;
    }
    if (_418)
    {
        return;
    }
    uint upper = 0u;
    uint lower = 0u;
    uint chroma = 0u;
    for (uint pair = 0u; pair < 4u; pair += 2u)
    {
        bool _441 = (corner.x + pair) >= constants.box_origin.x;
        bool _451;
        if (_441)
        {
            _451 = (corner.x + pair) < box_end.x;
        }
        else
        {
            _451 = _441;
        }
        bool inside = _451;
        float3 mean = float3(0.0);
        for (uint i = 0u; i < 4u; i++)
        {
            uint2 offset = uint2(pair + (i % 2u), i / 2u);
            float3 signal = float3(0.0);
            if (inside)
            {
                uint2 param = (corner + offset) - constants.box_origin;
                float3 param_1 = area_mean(param, constants, picture);
                float3 _482 = signal_of(param_1, constants);
                signal = _482;
            }
            float param_2 = 0.062745101749897003173828125 + (0.8588235378265380859375 * (((0.2125999927520751953125 * signal.x) + (0.715200006961822509765625 * signal.y)) + (0.072200000286102294921875 * signal.z)));
            uint luma = byte_of(param_2) << (8u * offset.x);
            upper |= ((offset.y == 0u) ? luma : 0u);
            lower |= ((offset.y == 0u) ? 0u : luma);
            mean += (signal * 0.25);
        }
        float param_3 = 0.501960813999176025390625 + (0.878431379795074462890625 * (((0.5 * mean.z) - (0.11457200348377227783203125 * mean.x)) - (0.385428011417388916015625 * mean.y)));
        uint cb = byte_of(param_3);
        float param_4 = 0.501960813999176025390625 + (0.878431379795074462890625 * (((0.5 * mean.x) - (0.454153001308441162109375 * mean.y)) - (0.045846998691558837890625 * mean.z)));
        uint cr = byte_of(param_4);
        chroma |= ((cb | (cr << 8u)) << (8u * pair));
    }
    canvas.words[(corner.y * constants.row_words) + block.x] = upper;
    canvas.words[((corner.y + 1u) * constants.row_words) + block.x] = lower;
    canvas.words[(constants.chroma_word + (block.y * constants.row_words)) + block.x] = chroma;
}
