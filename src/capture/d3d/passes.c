/* The draws that turn a picture into NV12. */
#include "capture/d3d/passes.h"

/* What the shader's four taps can cover. */
enum { STEEPEST_SHRINK = 3 };

static d3d_extent doubled(canvas_box box, int times)
{
    return (d3d_extent){(uint32_t)box.width << times, (uint32_t)box.height << times};
}

d3d_plan d3d_plan_for(d3d_extent picture, uint32_t color_space, canvas_box box)
{
    static const d3d_shader to_signal[] = {[CRASHCAM_COLOR_SPACE_SRGB] = D3D_SHADER_FROM_SRGB,
                                           [CRASHCAM_COLOR_SPACE_SCRGB] = D3D_SHADER_FROM_SCRGB,
                                           [CRASHCAM_COLOR_SPACE_PQ] = D3D_SHADER_FROM_PQ};
    int halves = 0;
    while (halves < D3D_TEXTURES - D3D_FIRST_HALF &&
           (picture.width > STEEPEST_SHRINK * doubled(box, halves).width ||
            picture.height > STEEPEST_SHRINK * doubled(box, halves).height)) {
        halves++;
    }
    d3d_plan plan = {.packed = {(box.width + 3u) / 4, box.height / 2u * 3}};
    d3d_pass pass = {.target = D3D_PICTURE, .to = picture};
    for (; halves >= 0; halves--) {
        pass = (d3d_pass){.shader = halves ? D3D_SHADER_SHRINK : to_signal[color_space],
                          .source = pass.target,
                          .target = D3D_SIGNAL + halves,
                          .from = pass.to,
                          .to = doubled(box, halves)};
        plan.passes[plan.count++] = pass;
    }
    plan.passes[plan.count++] =
        (d3d_pass){D3D_SHADER_LUMA, D3D_SIGNAL, D3D_PACKED, pass.to, {plan.packed.width, box.height}, 0};
    plan.passes[plan.count++] = (d3d_pass){
        D3D_SHADER_CHROMA, D3D_SIGNAL, D3D_PACKED, pass.to, {plan.packed.width, box.height / 2u}, box.height};
    return plan;
}

DXGI_FORMAT d3d_format_of_target(int texture)
{
    /* Halves hold the stored values, which may be HDR. The signal has two bits to spare over the result. */
    return texture == D3D_PACKED   ? DXGI_FORMAT_R8G8B8A8_UNORM
           : texture == D3D_SIGNAL ? DXGI_FORMAT_R10G10B10A2_UNORM
                                   : DXGI_FORMAT_R16G16B16A16_FLOAT;
}

d3d_extent d3d_fixed_size(int texture, canvas c)
{
    return texture == D3D_PACKED ? (d3d_extent){c.stride / 4, c.height / 2 * 3} : (d3d_extent){c.width, c.height};
}

nv12_view d3d_packed_view(void *memory, size_t row_bytes, canvas_box box)
{
    return (nv12_view){memory, (uint8_t *)memory + row_bytes * box.height, (ptrdiff_t)row_bytes,
                       (ptrdiff_t)row_bytes};
}

/* Where the texture goes on past the picture, a tap on the very centre would still touch what lies beyond. */
static float last_centre(uint32_t picture, uint32_t texture)
{
    return (float)picture - .5f - (texture > picture ? 1.f / 256 : 0);
}

d3d_constants d3d_constants_for(const d3d_pass *pass, d3d_extent source_texture)
{
    float across = pass->target == D3D_PACKED ? 4 : (float)pass->from.width / (float)pass->to.width;
    return (d3d_constants){.scale = {across, (float)pass->from.height / (float)pass->to.height,
                                     1 / (float)source_texture.width, 1 / (float)source_texture.height},
                           .frame = {last_centre(pass->from.width, source_texture.width),
                                     last_centre(pass->from.height, source_texture.height), (float)pass->top}};
}
