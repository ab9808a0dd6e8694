/* Stands for Steam's overlay. It rewrites the code that each new factory's and swapchain's table points to, keeps
 * one original of each, and paints every frame magenta. Words in the variable OVERLAY choose its ways:
 *   early      it starts before our hook is loaded; otherwise after
 *   stubborn   at each new swapchain it hooks again if its jump is no longer the first
 *   table      it replaces the table's Present, and not the code
 *   odd        it leaves a prologue that we do not know
 *   picky      it refuses buffers that a shader may read */
#include "windows/foreign_hook.h"

#include <GL/gl.h>
#include <d3d11.h>

static foreign_hook making_factory, making_swapchain, presenting, swapping, swapping_layers;
static any_method real_copy, first_import;

/* Entries of this library's import table, for functions that we hook. */
extern volatile any_method __imp_AddVectoredExceptionHandler, __imp_CreateDXGIFactory1;

static bool is(const char *word)
{
    const char *ways = getenv("OVERLAY");
    return ways && strstr(ways, word);
}

static void hook(foreign_hook *h, any_method target, any_method replacement)
{
    if (h->target != (BYTE *)(uintptr_t)target || (is("stubborn") && !foreign_hook_is_in_front(h))) {
        foreign_hook_set(h, target, replacement, h == &presenting && is("odd"));
    }
}

static void STDMETHODCALLTYPE copy(ID3D11DeviceContext *self, ID3D11Resource *to, UINT to_part, UINT x, UINT y,
                                   UINT z, ID3D11Texture2D *from, UINT from_part, const D3D11_BOX *box)
{
    typedef void(STDMETHODCALLTYPE * method)(void *, void *, UINT, UINT, UINT, UINT, void *, UINT, const void *);
    D3D11_TEXTURE2D_DESC facts;
    ID3D11Texture2D_GetDesc(from, &facts);
    say(facts.Format == DXGI_FORMAT_B8G8R8A8_UNORM ? "copied picture" : "copied result");
    ((method)real_copy)(self, to, to_part, x, y, z, from, from_part, box);
}

static HRESULT STDMETHODCALLTYPE present(IDXGISwapChain *self, UINT interval, UINT flags)
{
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    ID3D11Resource *buffer;
    ID3D11RenderTargetView *target;
    MUST(IDXGISwapChain_GetDevice(self, &IID_ID3D11Device, (void **)&device));
    MUST(IDXGISwapChain_GetBuffer(self, 0, &IID_ID3D11Resource, (void **)&buffer));
    MUST(ID3D11Device_CreateRenderTargetView(device, buffer, NULL, &target));
    ID3D11Device_GetImmediateContext(device, &context);
    ID3D11DeviceContext_ClearRenderTargetView(context, target, ((const float[]){1, 0, 1, 1}));
    if (!real_copy) {
        real_copy = swap_method(&context->lpVtbl->CopySubresourceRegion, (any_method)copy);
    }
    void *held[] = {target, buffer, context, device};
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        com_release(held[i]);
    }
    say("overlay drew");
    return ((HRESULT(STDMETHODCALLTYPE *)(void *, UINT, UINT))presenting.original)(self, interval, flags);
}

static HRESULT STDMETHODCALLTYPE make_swapchain(void *self, void *device, DXGI_SWAP_CHAIN_DESC *wanted,
                                                IDXGISwapChain **made)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(void *, void *, void *, void *);
    if (is("picky") && wanted->BufferUsage & DXGI_USAGE_SHADER_INPUT) {
        return DXGI_ERROR_INVALID_CALL;
    }
    MUST(((method)making_swapchain.original)(self, device, wanted, made));
    if (!is("table")) {
        hook(&presenting, (any_method)(*made)->lpVtbl->Present, (any_method)present);
    } else if (!presenting.original) {
        presenting.original = swap_method(&(*made)->lpVtbl->Present, (any_method)present);
    }
    return S_OK;
}

static HRESULT WINAPI make_factory(const IID *wanted, IDXGIFactory **made)
{
    MUST(((HRESULT(WINAPI *)(const IID *, void *))making_factory.original)(wanted, made));
    hook(&making_swapchain, (any_method)(*made)->lpVtbl->CreateSwapChain, (any_method)make_swapchain);
    return S_OK;
}

static void paint_with_opengl(void)
{
    glScissor(0, 0, 4096, 4096);
    glClearColor(1, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    say("overlay drew");
}

static BOOL WINAPI swap(HDC surface)
{
    paint_with_opengl();
    return ((BOOL(WINAPI *)(HDC))swapping.original)(surface);
}

/* As a driver may, it swaps the main plane by the plainer call. */
static BOOL WINAPI swap_layers(HDC surface, UINT planes)
{
    paint_with_opengl();
    return !(planes & WGL_SWAP_MAIN_PLANE) || ((BOOL(WINAPI *)(HDC))swapping.original)(surface);
}

__declspec(dllexport) void guest_start(void);

void guest_start(void)
{
    CHECK_THAT(__imp_AddVectoredExceptionHandler == first_import, "an overlay's imports are left alone");
    if (!swapping.target) {
        hook(&making_factory, __imp_CreateDXGIFactory1, (any_method)make_factory);
        hook(&swapping, export_of("gdi32.dll", "SwapBuffers"), (any_method)swap);
        hook(&swapping_layers, export_of("opengl32.dll", "wglSwapLayerBuffers"), (any_method)swap_layers);
    }
}

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved);

BOOL WINAPI DllMain(HINSTANCE module, DWORD reason, void *reserved)
{
    (void)module;
    (void)reserved;
    first_import = first_import ? first_import : __imp_AddVectoredExceptionHandler;
    if (reason == DLL_PROCESS_ATTACH && is("early")) {
        CHECK(!GetModuleHandleA("crashcam_dxgi_hook.dll"));
        guest_start();
    }
    return TRUE;
}
