/* Stands for an OpenGL driver that presents through a Direct3D 12 swapchain of its own, here a magenta one. It is
 * built twice. With DRIVER_THREAD it has a driver's export and makes the swapchain on a thread of its own;
 * without, only the swap that it is inside gives it away. */
#include "windows/d3d12_rig.h"
#include "windows/foreign_hook.h"

static foreign_hook swapping;
static d3d12_rig rig;
static IDXGISwapChain3 *swapchain;

static DWORD WINAPI make_swapchain(void *window)
{
    DXGI_SWAP_CHAIN_DESC1 wanted = {.Width = 640,
                                    .Height = 360,
                                    .Format = DXGI_FORMAT_B8G8R8A8_UNORM,
                                    .SampleDesc.Count = 1,
                                    .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                    .BufferCount = 2,
                                    .SwapEffect = DXGI_SWAP_EFFECT_FLIP_DISCARD};
    IDXGIFactory2 *factory;
    IDXGISwapChain1 *made;
    rig = d3d12_rig_open(NULL);
    MUST(CreateDXGIFactory1(&IID_IDXGIFactory2, (void **)&factory));
    MUST(IDXGIFactory2_CreateSwapChainForHwnd(factory, (IUnknown *)rig.queue, window, &wanted, NULL, NULL, &made));
    CHECK((swapchain = com_query(made, &IID_IDXGISwapChain3)) != NULL);
    return 0;
}

static void make_swapchain_on_a_thread(HWND window)
{
    HANDLE thread = CreateThread(NULL, 0, make_swapchain, window, 0, NULL);
    while (MsgWaitForMultipleObjects(1, &thread, FALSE, INFINITE, QS_SENDMESSAGE) != WAIT_OBJECT_0) {
        PeekMessageW(&(MSG){0}, NULL, 0, 0, PM_NOREMOVE);
    }
}

#if DRIVER_THREAD
__declspec(dllexport)
#endif
    BOOL WINAPI DrvSwapBuffers(HDC surface);

BOOL WINAPI DrvSwapBuffers(HDC surface)
{
    /* By the second swap our hook has got in front of this one, as it is of a real driver. */
    static unsigned swaps;
    if (++swaps == 1) {
        return ((BOOL(WINAPI *)(HDC))swapping.original)(surface);
    }
    if (!swapchain && DRIVER_THREAD) {
        make_swapchain_on_a_thread(WindowFromDC(surface));
    } else if (!swapchain) {
        make_swapchain(WindowFromDC(surface));
    }
    ID3D12Resource *buffer;
    MUST(IDXGISwapChain3_GetBuffer(swapchain, IDXGISwapChain3_GetCurrentBackBufferIndex(swapchain),
                                   &IID_ID3D12Resource, (void **)&buffer));
    d3d12_rig_transition(&rig, buffer, D3D12_RESOURCE_STATE_PRESENT, D3D12_RESOURCE_STATE_RENDER_TARGET);
    d3d12_rig_fill(&rig, buffer, (const float[]){1, 0, 1, 1}, NULL);
    d3d12_rig_transition(&rig, buffer, D3D12_RESOURCE_STATE_RENDER_TARGET, D3D12_RESOURCE_STATE_PRESENT);
    d3d12_rig_submit(&rig, &(crashcam_d3d12_picture){0});
    MUST(IDXGISwapChain3_Present(swapchain, 0, 0));
    d3d12_rig_wait(&rig);
    com_release(buffer);
    say("driver presented");
    return ((BOOL(WINAPI *)(HDC))swapping.original)(surface);
}

__declspec(dllexport) void guest_start(void);

void guest_start(void)
{
    foreign_hook_set(&swapping, export_of("gdi32.dll", "SwapBuffers"), (any_method)DrvSwapBuffers, false);
}
