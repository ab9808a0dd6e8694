/* The Direct3D 11 test game. It sets its pipeline once, so any state that capture disturbed would spoil its
 * picture. With --at-once its first swapchain comes from D3D11CreateDeviceAndSwapChain. */
#include "windows/d3d11_rig.h"
#include "windows/screen.h"

#include <d3dcompiler.h>

static d3d11_rig rig;

static ID3DBlob *compile(const char *source, const char *profile)
{
    pD3DCompile compiler = (pD3DCompile)os_library_function(os_library_open("d3dcompiler_47.dll"), "D3DCompile");
    ID3DBlob *code;
    MUST(compiler(source, strlen(source), NULL, NULL, NULL, "main", profile, 0, 0, &code, NULL));
    return code;
}

/* A triangle that fills the viewport with the blend factor. */
static void set_pipeline(void)
{
    ID3DBlob *vertex_code =
        compile("float4 main(uint id : SV_VertexID) : SV_Position { float i = id; float y = floor(i / 2);"
                "return float4((i - 2 * y) * 4 - 1, 1 - y * 4, 0, 1); }",
                "vs_4_0");
    ID3DBlob *pixel_code = compile("float4 main() : SV_Target { return float4(1, 1, 1, 1); }", "ps_4_0");
    ID3D11VertexShader *vertex;
    ID3D11PixelShader *pixel;
    MUST(ID3D11Device_CreateVertexShader(rig.device, ID3D10Blob_GetBufferPointer(vertex_code),
                                         ID3D10Blob_GetBufferSize(vertex_code), NULL, &vertex));
    MUST(ID3D11Device_CreatePixelShader(rig.device, ID3D10Blob_GetBufferPointer(pixel_code),
                                        ID3D10Blob_GetBufferSize(pixel_code), NULL, &pixel));
    ID3D11DeviceContext_VSSetShader(rig.context, vertex, NULL, 0);
    ID3D11DeviceContext_PSSetShader(rig.context, pixel, NULL, 0);
    ID3D11DeviceContext_IASetPrimitiveTopology(rig.context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
    void *made[] = {vertex_code, pixel_code, vertex, pixel};
    for (size_t i = 0; i < COUNT_OF(made); i++) {
        com_release(made[i]);
    }
}

static ID3D11BlendState *blend;

void screen_open(const game *g, view *v)
{
    if (!rig.device) {
        const D3D11_BLEND_DESC by_factor = {.RenderTarget[0] = {TRUE, D3D11_BLEND_BLEND_FACTOR, D3D11_BLEND_ZERO,
                                                                D3D11_BLEND_OP_ADD, D3D11_BLEND_ONE,
                                                                D3D11_BLEND_ZERO, D3D11_BLEND_OP_ADD,
                                                                D3D11_COLOR_WRITE_ENABLE_ALL}};
        DXGI_SWAP_CHAIN_DESC wanted = swapchain_wanted(g, v);
        bool at_once = game_option(g, "--at-once", NULL);
        rig = d3d11_rig_open(g->cam, at_once ? &wanted : NULL, at_once ? &v->swapchain : NULL);
        MUST(ID3D11Device_CreateBlendState(rig.device, &by_factor, &blend));
        set_pipeline();
    }
    if (!v->swapchain) {
        IDXGIFactory2 *factory;
        MUST(CreateDXGIFactory1(&IID_IDXGIFactory2, (void **)&factory));
        swapchain_make(g, v, factory, rig.device);
    }
}

void screen_resize(view *v)
{
    MUST(IDXGISwapChain_ResizeBuffers(v->swapchain, 0, v->width, v->height, DXGI_FORMAT_UNKNOWN, 0));
}

void screen_show(const game *g, const view *v, const scene *s)
{
    crashcam_d3d11_picture picture = {.struct_size = sizeof picture,
                                      .width = s->width,
                                      .height = s->height,
                                      .window = (uintptr_t)v->window,
                                      .window_kind = CRASHCAM_WINDOW_WIN32,
                                      .masks = s->masks,
                                      .mask_count = s->mask_count};
    ID3D11RenderTargetView *target;
    MUST(IDXGISwapChain_GetBuffer(v->swapchain, 0, &IID_ID3D11Texture2D, (void **)&picture.texture));
    MUST(ID3D11Device_CreateRenderTargetView(rig.device, (ID3D11Resource *)picture.texture, NULL, &target));
    ID3D11DeviceContext_OMSetRenderTargets(rig.context, 1, &target, NULL);
    for (const game_block *b = s->blocks; b < s->blocks + s->count; b++) {
        const float rgba[] = {b->rgb[0] / 255.f, b->rgb[1] / 255.f, b->rgb[2] / 255.f, 1};
        const D3D11_VIEWPORT area = {(float)b->x, (float)b->y, (float)b->width, (float)b->height, 0, 1};
        ID3D11DeviceContext_OMSetBlendState(rig.context, blend, rgba, UINT32_MAX);
        ID3D11DeviceContext_RSSetViewports(rig.context, 1, &area);
        ID3D11DeviceContext_Draw(rig.context, 3, 0);
    }
    CHECK(crashcam_d3d11_capture(rig.capture, &picture) == (rig.capture ? CRASHCAM_OK : CRASHCAM_OFF));
    swapchain_present(g, v);

    D3D11_PRIMITIVE_TOPOLOGY topology;
    ID3D11DeviceContext_IAGetPrimitiveTopology(rig.context, &topology);
    CHECK(topology == D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
    ID3D11DeviceContext_OMSetRenderTargets(rig.context, 0, NULL, NULL);
    com_release(target);
    com_release(picture.texture);

    /* As a game that minds its latency does. Wine would otherwise queue frames that a slow machine has yet to
     * draw. */
    const D3D11_QUERY_DESC event = {.Query = D3D11_QUERY_EVENT};
    ID3D11Query *drawn;
    MUST(ID3D11Device_CreateQuery(rig.device, &event, &drawn));
    ID3D11DeviceContext_End(rig.context, (ID3D11Asynchronous *)drawn);
    while (ID3D11DeviceContext_GetData(rig.context, (ID3D11Asynchronous *)drawn, NULL, 0, 0) == S_FALSE) {
        os_sleep_ms(1);
    }
    com_release(drawn);
}

void screen_close(view *v)
{
    CHECK(IDXGISwapChain_Release(v->swapchain) == 0);
    v->swapchain = NULL;
    ID3D11DeviceContext_Flush(rig.context);
}

void screen_end(void)
{
    com_release(blend);
    d3d11_rig_close(&rig);
}
