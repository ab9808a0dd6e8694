/* The Direct3D 12 test game. Like a large engine, it finds DXGI with LoadLibrary and GetProcAddress. */
#include "windows/d3d12_rig.h"
#include "windows/screen.h"

static d3d12_rig rig;

void screen_open(const game *g, view *v)
{
    typedef HRESULT(WINAPI * maker)(UINT, const IID *, void **);
    maker make = (maker)os_library_function(LoadLibraryW(L"dxgi.dll"), "CreateDXGIFactory2");
    IDXGIFactory2 *factory;
    MUST(make(0, &IID_IDXGIFactory2, (void **)&factory));
    rig = rig.device ? rig : d3d12_rig_open(g->cam);
    swapchain_make(g, v, factory, rig.queue);
}

void screen_resize(view *v)
{
    MUST(IDXGISwapChain_ResizeBuffers(v->swapchain, 0, v->width, v->height, DXGI_FORMAT_UNKNOWN, 0));
}

void screen_show(const game *g, const view *v, const scene *s)
{
    crashcam_d3d12_picture picture = {.width = s->width,
                                      .height = s->height,
                                      .window = (uintptr_t)v->window,
                                      .window_kind = CRASHCAM_WINDOW_WIN32,
                                      .masks = s->masks,
                                      .mask_count = s->mask_count};
    IDXGISwapChain3 *swapchain = com_query(v->swapchain, &IID_IDXGISwapChain3);
    CHECK(swapchain);
    MUST(IDXGISwapChain3_GetBuffer(swapchain, IDXGISwapChain3_GetCurrentBackBufferIndex(swapchain),
                                   &IID_ID3D12Resource, (void **)&picture.texture));
    d3d12_rig_transition(&rig, picture.texture, D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_RENDER_TARGET);
    for (const game_block *b = s->blocks; b < s->blocks + s->count; b++) {
        const float rgba[] = {b->rgb[0] / 255.f, b->rgb[1] / 255.f, b->rgb[2] / 255.f, 1};
        d3d12_rig_fill(&rig, picture.texture, rgba,
                       &(D3D12_RECT){(LONG)b->x, (LONG)b->y, (LONG)(b->x + b->width), (LONG)(b->y + b->height)});
    }
    d3d12_rig_transition(&rig, picture.texture, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_PRESENT);
    CHECK(d3d12_rig_submit(&rig, &picture) == (rig.capture ? CRASHCAM_OK : CRASHCAM_OFF));
    swapchain_present(g, v);
    d3d12_rig_wait(&rig);
    com_release(picture.texture);
    com_release(swapchain);
}

void screen_close(view *v)
{
    CHECK(IDXGISwapChain_Release(v->swapchain) == 0);
    v->swapchain = NULL;
}

void screen_end(void)
{
    d3d12_rig_close(&rig);
}
