/* The promises of crashcam_d3d11.h that the conformance suite cannot see. */
#include "windows/d3d11_rig.h"
#include "windows/flat.h"

static crashcam *cam;
static d3d11_rig rig;
static ID3D11RenderTargetView *target;
static crashcam_d3d11_picture picture;

static void drop_picture(void)
{
    com_release(target);
    com_release(picture.texture);
}

static void paint(DXGI_FORMAT format, UINT samples, UINT bind_flags)
{
    drop_picture();
    picture = (crashcam_d3d11_picture){.struct_size = sizeof picture, .width = SIDE, .height = SIDE};
    picture.texture =
        d3d11_rig_texture(&rig, (D3D11_TEXTURE2D_DESC){.Width = SIDE,
                                                       .Height = SIDE,
                                                       .Format = format,
                                                       .SampleDesc.Count = samples,
                                                       .BindFlags = D3D11_BIND_RENDER_TARGET | bind_flags});
    MUST(ID3D11Device_CreateRenderTargetView(rig.device, (ID3D11Resource *)picture.texture, NULL, &target));
    ID3D11DeviceContext_ClearRenderTargetView(rig.context, target, red);
}

static crashcam_result present(void)
{
    tap_make_due(cam);
    return crashcam_d3d11_capture(rig.capture, &picture);
}

static int finish(void)
{
    CHECK(crashcam_d3d11_flush(rig.capture, PATIENCE_MS) == CRASHCAM_OK);
    return take_red_frames(cam);
}

static void the_first_frames_make_no_shader_and_no_texture(void)
{
    const ID3D11DeviceVtbl *device = rig.device->lpVtbl;
    paint(DXGI_FORMAT_R8G8B8A8_UNORM, 1, D3D11_BIND_SHADER_RESOURCE);
    any_method shader = swap_method(&device->CreatePixelShader, forbidden_method);
    any_method texture = swap_method(&device->CreateTexture2D, forbidden_method);
    CHECK(present() == CRASHCAM_OK && present() == CRASHCAM_OK && finish() == 2);
    swap_method(&device->CreatePixelShader, shader);
    swap_method(&device->CreateTexture2D, texture);
}

static void multisampled_textures_are_resolved(void)
{
    static const DXGI_FORMAT formats[] = {DXGI_FORMAT_B8G8R8A8_UNORM, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
                                          DXGI_FORMAT_R10G10B10A2_UNORM, DXGI_FORMAT_R16G16B16A16_FLOAT};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        paint(formats[i], 4, 0);
        picture.color_space = CRASHCAM_COLOR_SPACE_SRGB;
        CHECK(present() == CRASHCAM_OK && finish() == 1);
    }
}

static void the_rarer_formats_are_read_too(void)
{
    static const DXGI_FORMAT formats[] = {DXGI_FORMAT_B8G8R8X8_UNORM, DXGI_FORMAT_R11G11B10_FLOAT};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        paint(formats[i], 1, 0);
        picture.color_space = CRASHCAM_COLOR_SPACE_SRGB;
        CHECK(present() == CRASHCAM_OK && finish() == 1);
    }
}

/* The texture is still the render target, and the rest of the state would spoil any draw that inherited it. */
static void the_games_state_neither_changes_nor_matters(void)
{
    const D3D11_VIEWPORT viewport = {3, 5, 7, 11, 0, 1};
    const D3D11_RASTERIZER_DESC nothing_passes = {D3D11_FILL_WIREFRAME, D3D11_CULL_FRONT, .ScissorEnable = TRUE};
    const D3D11_BLEND_DESC nothing_is_written = {0};
    ID3D11RasterizerState *rasterizer[2];
    ID3D11BlendState *blend[2];
    paint(DXGI_FORMAT_R8G8B8A8_UNORM, 1, D3D11_BIND_SHADER_RESOURCE);
    MUST(ID3D11Device_CreateRasterizerState(rig.device, &nothing_passes, rasterizer));
    MUST(ID3D11Device_CreateBlendState(rig.device, &nothing_is_written, blend));
    ID3D11DeviceContext_RSSetState(rig.context, rasterizer[0]);
    ID3D11DeviceContext_OMSetBlendState(rig.context, blend[0], NULL, UINT32_MAX);
    ID3D11DeviceContext_RSSetViewports(rig.context, 1, &viewport);
    ID3D11DeviceContext_OMSetRenderTargets(rig.context, 1, &target, NULL);
    ID3D11DeviceContext_IASetPrimitiveTopology(rig.context, D3D11_PRIMITIVE_TOPOLOGY_POINTLIST);
    ULONG references = references_to(picture.texture);

    CHECK(present() == CRASHCAM_OK && references_to(picture.texture) == references && finish() == 1);

    D3D11_VIEWPORT viewport_now;
    D3D11_PRIMITIVE_TOPOLOGY topology;
    ID3D11RenderTargetView *target_now;
    ID3D11PixelShader *shader;
    UINT viewports = 1;
    ID3D11DeviceContext_RSGetState(rig.context, rasterizer + 1);
    ID3D11DeviceContext_OMGetBlendState(rig.context, blend + 1, NULL, NULL);
    ID3D11DeviceContext_RSGetViewports(rig.context, &viewports, &viewport_now);
    ID3D11DeviceContext_OMGetRenderTargets(rig.context, 1, &target_now, NULL);
    ID3D11DeviceContext_IAGetPrimitiveTopology(rig.context, &topology);
    ID3D11DeviceContext_PSGetShader(rig.context, &shader, NULL, NULL);
    CHECK(rasterizer[1] == rasterizer[0] && blend[1] == blend[0] && target_now == target && !shader);
    CHECK(viewport_now.TopLeftX == 3 && viewport_now.Height == 11 &&
          topology == D3D11_PRIMITIVE_TOPOLOGY_POINTLIST);
    ID3D11DeviceContext_ClearState(rig.context);
    void *held[] = {rasterizer[0], rasterizer[1], blend[0], blend[1], target_now};
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        com_release(held[i]);
    }
}

static HRESULT answer;

/* Stands for GetData and for Map, whose arguments it does not need. */
static HRESULT STDMETHODCALLTYPE give_answer(void)
{
    return answer;
}

static void a_slow_gpu_costs_frames_and_never_a_wait(void)
{
    const void *slots[] = {&rig.context->lpVtbl->GetData, &rig.context->lpVtbl->Map};
    const HRESULT answers[] = {S_FALSE, DXGI_ERROR_WAS_STILL_DRAWING};
    paint(DXGI_FORMAT_B8G8R8A8_UNORM, 1, 0);
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        uint64_t dropped = tap_dropped(cam);
        answer = answers[i];
        any_method real = swap_method(slots[i], (any_method)give_answer);
        for (int frame = 0; frame < 7; frame++) {
            CHECK(present() == CRASHCAM_OK);
        }
        CHECK(crashcam_d3d11_flush(rig.capture, 50) == CRASHCAM_ERROR_TIMEOUT && take_red_frames(cam) == 0);
        swap_method(slots[i], real);
        CHECK(finish() == 4 && tap_dropped(cam) == dropped + 3);
    }
}

static void bad_pictures_are_refused_by_name(void)
{
    paint(DXGI_FORMAT_R32G32B32A32_FLOAT, 1, 0);
    CHECK(present() == CRASHCAM_ERROR_FORMAT && last_error_has(cam, "DXGI_FORMAT 2 "));
    paint(DXGI_FORMAT_B8G8R8A8_UNORM, 1, 0);
    const crashcam_d3d11_picture good = picture;
    picture.width++;
    CHECK(present() == CRASHCAM_ERROR_PICTURE_SIZE);
    picture = good;
    picture.array_slice = 1;
    CHECK(present() == CRASHCAM_ERROR_PICTURE_SIZE);
    picture = good;
    picture.reserved = 1;
    CHECK(present() == CRASHCAM_ERROR_UNKNOWN_FIELD);
    picture = (crashcam_d3d11_picture){.struct_size = sizeof picture, .width = SIDE, .height = SIDE};
    CHECK(present() == CRASHCAM_ERROR_ARGUMENT && crashcam_d3d11_capture(NULL, &good) == CRASHCAM_OFF);
    picture = good;
    CHECK(present() == CRASHCAM_OK && finish() == 1);
}

static void a_deferred_context_is_refused(void)
{
    crashcam_d3d11_options options = {.struct_size = sizeof options};
    crashcam_d3d11 *capture = rig.capture;
    MUST(ID3D11Device_CreateDeferredContext(rig.device, 0, &options.context));
    CHECK(crashcam_d3d11_create(cam, &options, &capture) == CRASHCAM_ERROR_ARGUMENT && !capture);
    com_release(options.context);
}

static void recording_goes_on_with_a_new_device_after_a_removal(void)
{
    CHECK(present() == CRASHCAM_OK);
    answer = DXGI_ERROR_DEVICE_REMOVED;
    any_method real = swap_method(&rig.context->lpVtbl->GetData, (any_method)give_answer);
    CHECK(present() == CRASHCAM_ERROR_DEVICE_LOST && last_error_has(cam, "removed"));
    swap_method(&rig.context->lpVtbl->GetData, real);
    CHECK(present() == CRASHCAM_ERROR_DEVICE_LOST && take_red_frames(cam) == 0);
    drop_picture();
    d3d11_rig_close(&rig);

    target = NULL;
    picture.texture = NULL;
    rig = d3d11_rig_open(cam, NULL, NULL);
    paint(DXGI_FORMAT_B8G8R8A8_UNORM, 1, 0);
    CHECK(present() == CRASHCAM_OK && finish() == 1);
}

static void it_can_outlive_the_recording(void)
{
    CHECK(present() == CRASHCAM_OK);
    crashcam_stop(cam);
    CHECK(crashcam_d3d11_capture(rig.capture, &picture) == CRASHCAM_OFF);
    drop_picture();
    d3d11_rig_close(&rig);
}

int main(void)
{
    cam = tap_open(SIDE, SIDE);
    rig = d3d11_rig_open(cam, NULL, NULL);
    RUN(the_first_frames_make_no_shader_and_no_texture);
    RUN(multisampled_textures_are_resolved);
    RUN(the_rarer_formats_are_read_too);
    RUN(the_games_state_neither_changes_nor_matters);
    RUN(a_slow_gpu_costs_frames_and_never_a_wait);
    RUN(bad_pictures_are_refused_by_name);
    RUN(a_deferred_context_is_refused);
    RUN(recording_goes_on_with_a_new_device_after_a_removal);
    RUN(it_can_outlive_the_recording);
    return 0;
}
