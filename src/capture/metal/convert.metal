/* Made by scripts/generate-metal from convert.comp.
 * Source: bbc4cdabca9b73176fb8d092bbddf2230999087032d7e881e065146625db6e85 */
#pragma clang diagnostic ignored "-Wmissing-prototypes"

#include <metal_stdlib>
#include <simd/simd.h>

using namespace metal;

struct Spans
{
    float2 start;
    float2 end;
    float2 first;
    float2 last;
};

struct Taps
{
    float2 place;
    float2 weight;
};

struct Quad
{
    float3 upper_left;
    float3 upper_right;
    float3 lower_left;
    float3 lower_right;
};

struct Constants
{
    float2 picture_size;
    float2 ratio;
    uint2 box_origin;
    uint2 box_size;
    uint2 reach;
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
Spans spans_of(thread const uint& pixel, thread const float& ratio, thread const float& size)
{
    float sliver = 0.00200000009499490261077880859375 * fast::min(ratio, 1.0);
    float2 start = float2(float(pixel), float(pixel + 1u)) * ratio;
    float2 end = fast::min(start + float2(ratio), float2(size));
    return Spans{ start, end, floor(start + float2(sliver)), ceil(end - float2(sliver)) - float2(1.0) };
}

static inline __attribute__((always_inline))
Taps taps_of(thread const Spans& spans, thread const uint& skipped)
{
    float2 at = spans.first + float2(float(skipped));
    float2 weight = fast::max(fast::min(at + float2(1.0), spans.end) - fast::max(at, spans.start), float2(0.0));
    float2 place = fast::min(at, spans.last) + float2(0.5);
    if (true)
    {
        return Taps{ place, weight };
    }
    float2 second = fast::clamp((spans.end - at) - float2(1.0), float2(0.0), float2(1.0));
    weight += second;
    return Taps{ place + (second / fast::max(weight, float2(3.9999999899009708315134048461914e-06))), weight };
}

static inline __attribute__((always_inline))
float3 value_at(thread const float& x, thread const float& y, texture2d<float> picture)
{
    return picture.read(uint2(int2(int(x), int(y))), 0).xyz;
}

static inline __attribute__((always_inline))
Quad read_quad(thread const Taps& across, thread const Taps& down, texture2d<float> picture)
{
    float param = across.place.x;
    float param_1 = down.place.x;
    float param_2 = across.place.y;
    float param_3 = down.place.x;
    float param_4 = across.place.x;
    float param_5 = down.place.y;
    float param_6 = across.place.y;
    float param_7 = down.place.y;
    return Quad{ value_at(param, param_1, picture), value_at(param_2, param_3, picture), value_at(param_4, param_5, picture), value_at(param_6, param_7, picture) };
}

static inline __attribute__((always_inline))
float3 srgb_encode(thread const float3& v)
{
    return float3(fast::min(12.9200000762939453125 * v.x, (1.05499994754791259765625 * pow(fast::max(0.003130800090730190277099609375, v.x), 0.4166666567325592041015625)) - 0.054999999701976776123046875), fast::min(12.9200000762939453125 * v.y, (1.05499994754791259765625 * pow(fast::max(0.003130800090730190277099609375, v.y), 0.4166666567325592041015625)) - 0.054999999701976776123046875), fast::min(12.9200000762939453125 * v.z, (1.05499994754791259765625 * pow(fast::max(0.003130800090730190277099609375, v.z), 0.4166666567325592041015625)) - 0.054999999701976776123046875));
}

static inline __attribute__((always_inline))
Quad encoded(thread const Quad& q)
{
    float3 param = q.upper_left;
    float3 param_1 = q.upper_right;
    float3 param_2 = q.lower_left;
    float3 param_3 = q.lower_right;
    return Quad{ srgb_encode(param), srgb_encode(param_1), srgb_encode(param_2), srgb_encode(param_3) };
}

static inline __attribute__((always_inline))
Quad plus(thread const Quad& sum, thread const Quad& q, thread const Taps& across, thread const Taps& down)
{
    return Quad{ sum.upper_left + (q.upper_left * (across.weight.x * down.weight.x)), sum.upper_right + (q.upper_right * (across.weight.y * down.weight.x)), sum.lower_left + (q.lower_left * (across.weight.x * down.weight.y)), sum.lower_right + (q.lower_right * (across.weight.y * down.weight.y)) };
}

static inline __attribute__((always_inline))
void gather(thread const uint& left_x, thread const uint& right_x, thread const uint& top, thread Quad& left, thread Quad& right, texture2d<float> picture, constant Constants& constants)
{
    uint param = left_x;
    float param_1 = constants.ratio.x;
    float param_2 = constants.picture_size.x;
    Spans left_spans = spans_of(param, param_1, param_2);
    uint param_3 = right_x;
    float param_4 = constants.ratio.x;
    float param_5 = constants.picture_size.x;
    Spans right_spans = spans_of(param_3, param_4, param_5);
    uint param_6 = top;
    float param_7 = constants.ratio.y;
    float param_8 = constants.picture_size.y;
    Spans rows = spans_of(param_6, param_7, param_8);
    left = Quad{ float3(0.0), float3(0.0), float3(0.0), float3(0.0) };
    right = left;
    uint stride = 1u;
    uint x = 0u;
    uint _457;
    uint y = 0u;
    do
    {
        Spans param_9 = rows;
        uint param_10 = y;
        Taps down = taps_of(param_9, param_10);
        Spans param_11 = left_spans;
        uint param_12 = x;
        Taps left_taps = taps_of(param_11, param_12);
        Spans param_13 = right_spans;
        uint param_14 = x;
        Taps right_taps = taps_of(param_13, param_14);
        Taps param_15 = left_taps;
        Taps param_16 = down;
        Quad left_read = read_quad(param_15, param_16, picture);
        Taps param_17 = right_taps;
        Taps param_18 = down;
        Quad right_read = read_quad(param_17, param_18, picture);
        bool _423;
        if (true)
        {
            _423 = constants.decodes_srgb != 0u;
        }
        else
        {
            _423 = true;
        }
        if (_423)
        {
            Quad param_19 = left_read;
            left_read = encoded(param_19);
            Quad param_20 = right_read;
            right_read = encoded(param_20);
        }
        Quad param_21 = left;
        Quad param_22 = left_read;
        Taps param_23 = left_taps;
        Taps param_24 = down;
        left = plus(param_21, param_22, param_23, param_24);
        Quad param_25 = right;
        Quad param_26 = right_read;
        Taps param_27 = right_taps;
        Taps param_28 = down;
        right = plus(param_25, param_26, param_27, param_28);
        if ((x + stride) < constants.reach.x)
        {
            _457 = x + stride;
        }
        else
        {
            _457 = 0u;
        }
        x = _457;
        y += ((x == 0u) ? stride : 0u);
    } while (y < constants.reach.y);
}

static inline __attribute__((always_inline))
float3 signal_of(thread float3& v, constant Constants& constants)
{
    bool _483;
    if (!false)
    {
        _483 = constants.color_space == 1u;
    }
    else
    {
        _483 = false;
    }
    if (_483)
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
uint two_bytes(thread const float& first, thread const float& second)
{
    return uint((first * 255.0) + 0.5) | (uint((second * 255.0) + 0.5) << 8u);
}

static inline __attribute__((always_inline))
uint3 bytes_of(thread const Quad& sum, thread const bool& inside, constant Constants& constants)
{
    float share = 1.0 / (constants.ratio.x * constants.ratio.y);
    float3 param = sum.upper_left * share;
    float3 _670 = signal_of(param, constants);
    float3 a = _670;
    float3 param_1 = sum.upper_right * share;
    float3 _677 = signal_of(param_1, constants);
    float3 b = _677;
    float3 param_2 = sum.lower_left * share;
    float3 _684 = signal_of(param_2, constants);
    float3 c = _684;
    float3 param_3 = sum.lower_right * share;
    float3 _691 = signal_of(param_3, constants);
    float3 d = _691;
    float3 mean = (((a + b) + c) + d) * 0.25;
    uint _703;
    if (inside)
    {
        float param_4 = 0.062745101749897003173828125 + (0.8588235378265380859375 * (((0.2125999927520751953125 * a.x) + (0.715200006961822509765625 * a.y)) + (0.072200000286102294921875 * a.z)));
        float param_5 = 0.062745101749897003173828125 + (0.8588235378265380859375 * (((0.2125999927520751953125 * b.x) + (0.715200006961822509765625 * b.y)) + (0.072200000286102294921875 * b.z)));
        _703 = two_bytes(param_4, param_5);
    }
    else
    {
        _703 = 4112u;
    }
    uint _744;
    if (inside)
    {
        float param_6 = 0.062745101749897003173828125 + (0.8588235378265380859375 * (((0.2125999927520751953125 * c.x) + (0.715200006961822509765625 * c.y)) + (0.072200000286102294921875 * c.z)));
        float param_7 = 0.062745101749897003173828125 + (0.8588235378265380859375 * (((0.2125999927520751953125 * d.x) + (0.715200006961822509765625 * d.y)) + (0.072200000286102294921875 * d.z)));
        _744 = two_bytes(param_6, param_7);
    }
    else
    {
        _744 = 4112u;
    }
    uint _779;
    if (inside)
    {
        float param_8 = 0.501960813999176025390625 + (0.878431379795074462890625 * (((0.5 * mean.z) - (0.11457200348377227783203125 * mean.x)) - (0.385428011417388916015625 * mean.y)));
        float param_9 = 0.501960813999176025390625 + (0.878431379795074462890625 * (((0.5 * mean.x) - (0.454153001308441162109375 * mean.y)) - (0.045846998691558837890625 * mean.z)));
        _779 = two_bytes(param_8, param_9);
    }
    else
    {
        _779 = 32896u;
    }
    return uint3(_703, _744, _779);
}

static inline __attribute__((always_inline))
void convert(texture2d<float> picture, constant Constants& constants, thread uint3& gl_GlobalInvocationID, device Canvas& canvas)
{
    uint2 block = (constants.box_origin / uint2(4u, 2u)) + gl_GlobalInvocationID.xy;
    uint2 corner = block * uint2(4u, 2u);
    uint2 box_end = constants.box_origin + constants.box_size;
    bool _849 = corner.x >= box_end.x;
    bool _858;
    if (!_849)
    {
        _858 = corner.y >= box_end.y;
    }
    else
    {
        _858 = _849;
    }
    if (_858)
    {
        return;
    }
    uint left_x = max(corner.x, constants.box_origin.x);
    uint right_x = min((corner.x + 2u), (box_end.x - 2u));
    uint param = left_x - constants.box_origin.x;
    uint param_1 = right_x - constants.box_origin.x;
    uint param_2 = corner.y - constants.box_origin.y;
    Quad param_3;
    Quad param_4;
    gather(param, param_1, param_2, param_3, param_4, picture, constants);
    Quad left = param_3;
    Quad right = param_4;
    Quad param_5 = left;
    bool param_6 = left_x == corner.x;
    uint3 low = bytes_of(param_5, param_6, constants);
    Quad param_7 = right;
    bool param_8 = right_x == (corner.x + 2u);
    uint3 high = bytes_of(param_7, param_8, constants);
    canvas.words[(corner.y * constants.row_words) + block.x] = low.x | (high.x << 16u);
    canvas.words[((corner.y + 1u) * constants.row_words) + block.x] = low.y | (high.y << 16u);
    canvas.words[(constants.chroma_word + (block.y * constants.row_words)) + block.x] = low.z | (high.z << 16u);
}

kernel void crashcam_convert(constant Constants& constants [[buffer(0)]], device Canvas& canvas [[buffer(1)]], texture2d<float> picture [[texture(0)]], uint3 gl_GlobalInvocationID [[thread_position_in_grid]])
{
    convert(picture, constants, gl_GlobalInvocationID, canvas);
}
