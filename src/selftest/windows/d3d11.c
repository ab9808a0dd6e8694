/* The scene in a Direct3D 11 texture, through crashcam_d3d11.h. */
#include "crashcam_d3d11.h"
#include "selftest/windows/adapter.h"

#include <d3d11.h>

static ID3D11Device *device;
static ID3D11DeviceContext *context;
static const uint8_t *first_frame;
static crashcam_d3d11 *capture;
static crashcam_d3d11_picture picture;

static bool open_device(painter_route route, painter_gpu *gpu, problem *why)
{
    (void)route;
    static const D3D_FEATURE_LEVEL levels[] = {D3D_FEATURE_LEVEL_11_0, D3D_FEATURE_LEVEL_10_0};
    PFN_D3D11_CREATE_DEVICE make =
        (PFN_D3D11_CREATE_DEVICE)adapter_function("d3d11.dll", "D3D11CreateDevice", why);
    IDXGIAdapter *adapter = make ? (IDXGIAdapter *)adapter_open(gpu, why) : NULL;
    return adapter && adapter_accepts(make(adapter, D3D_DRIVER_TYPE_UNKNOWN, NULL, 0, levels, COUNT_OF(levels),
                                           D3D11_SDK_VERSION, &device, NULL, &context),
                                      "D3D11CreateDevice", why);
}

static bool prepare(crashcam *cam, painter_route route, const uint8_t *source, problem *why)
{
    const D3D11_TEXTURE2D_DESC texture = {.Width = SCENE_WIDTH,
                                          .Height = SCENE_HEIGHT,
                                          .MipLevels = 1,
                                          .ArraySize = 1,
                                          .Format = DXGI_FORMAT_R8G8B8A8_UNORM,
                                          .SampleDesc.Count = 1,
                                          .BindFlags = route == ROUTE_SHADER ? D3D11_BIND_SHADER_RESOURCE
                                                                             : D3D11_BIND_RENDER_TARGET};
    const crashcam_d3d11_options options = {.struct_size = sizeof options, .context = context};
    first_frame = source;
    picture =
        (crashcam_d3d11_picture){.struct_size = sizeof picture, .width = SCENE_WIDTH, .height = SCENE_HEIGHT};
    return adapter_accepts(ID3D11Device_CreateTexture2D(device, &texture, NULL, &picture.texture),
                           "CreateTexture2D", why) &&
           painter_accepts(crashcam_d3d11_create(cam, &options, &capture), "crashcam_d3d11_create", why);
}

static bool present(painter_frame *frame, problem *why)
{
    const scene_stroke *stroke = &frame->stroke;
    const D3D11_BOX place = {
        stroke->x, stroke->y, 0, stroke->x + stroke->from.width, stroke->y + stroke->from.height, 1};
    ID3D11DeviceContext_UpdateSubresource(context, (ID3D11Resource *)picture.texture, 0, &place,
                                          first_frame + stroke->from.y * SCENE_STRIDE + stroke->from.x * 4,
                                          SCENE_STRIDE, 0);
    picture.masks = frame->masks;
    picture.mask_count = frame->mask_count;
    crashcam_result result;
    PAINTER_TIMED(frame, result = crashcam_d3d11_capture(capture, &picture));
    ID3D11DeviceContext_Flush(context); /* in place of Present */
    return painter_accepts(result, "crashcam_d3d11_capture", why);
}

static bool finish(problem *why)
{
    return painter_accepts(crashcam_d3d11_flush(capture, PAINTER_ENDLESS_MS), "crashcam_d3d11_flush", why);
}

const painter painter_d3d11 = {open_device, prepare, present, finish};
