/* The way to Present: each factory that the game makes shows us its class, and each swapchain that a factory makes
 * shows us its own, together with its Direct3D 12 queue. We make no device or window of our own to find them. */
#include "hooks/windows/routes.h"
#include "hooks/windows/swapchain.h"

#define ORIGINAL(type, self, replacement) ((type)patch_original(self, (function)(replacement)))

/* ---- Swapchains ---- */

static HRESULT STDMETHODCALLTYPE present(IDXGISwapChain *self, UINT interval, UINT flags)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(IDXGISwapChain *, UINT, UINT);
    companion *c = companion_of(self);
    companion_begin_present(c, self, flags);
    HRESULT result = ORIGINAL(method, self, present)(self, interval, flags);
    companion_end_present(c);
    return result;
}

static HRESULT STDMETHODCALLTYPE present1(IDXGISwapChain *self, UINT interval, UINT flags, const void *changes)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(IDXGISwapChain *, UINT, UINT, const void *);
    companion *c = companion_of(self);
    companion_begin_present(c, self, flags);
    HRESULT result = ORIGINAL(method, self, present1)(self, interval, flags, changes);
    companion_end_present(c);
    return result;
}

static HRESULT STDMETHODCALLTYPE resize(IDXGISwapChain *self, UINT count, UINT width, UINT height,
                                        DXGI_FORMAT format, UINT flags)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(IDXGISwapChain *, UINT, UINT, UINT, DXGI_FORMAT, UINT);
    companion_before_resize(companion_of(self));
    return ORIGINAL(method, self, resize)(self, count, width, height, format, flags);
}

static HRESULT STDMETHODCALLTYPE resize1(IDXGISwapChain *self, UINT count, UINT width, UINT height,
                                         DXGI_FORMAT format, UINT flags, const UINT *nodes,
                                         IUnknown *const *queues)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(IDXGISwapChain *, UINT, UINT, UINT, DXGI_FORMAT, UINT,
                                                const UINT *, IUnknown *const *);
    companion_before_resize(companion_of(self));
    HRESULT result = ORIGINAL(method, self, resize1)(self, count, width, height, format, flags, nodes, queues);
    if (SUCCEEDED(result)) {
        companion_set_queues(companion_of(self), queues, count);
    }
    return result;
}

static HRESULT STDMETHODCALLTYPE set_color_space(IDXGISwapChain *self, DXGI_COLOR_SPACE_TYPE space)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(IDXGISwapChain *, DXGI_COLOR_SPACE_TYPE);
    HRESULT result = ORIGINAL(method, self, set_color_space)(self, space);
    if (SUCCEEDED(result)) {
        companion_set_color_space(companion_of(self), space);
    }
    return result;
}

static HRESULT adopt_swapchain(HRESULT result, IUnknown *maker, IDXGISwapChain *const *made)
{
    if (SUCCEEDED(result) && *made && companion_attach(*made, maker)) {
        void *first = com_query(*made, &IID_IDXGISwapChain1);
        void *third = com_query(*made, &IID_IDXGISwapChain3);
        PATCH_METHOD(*made, IDXGISwapChainVtbl, Present, present);
        PATCH_METHOD(*made, IDXGISwapChainVtbl, ResizeBuffers, resize);
        PATCH_METHOD(first, IDXGISwapChain1Vtbl, Present1, present1);
        PATCH_METHOD(third, IDXGISwapChain3Vtbl, ResizeBuffers1, resize1);
        PATCH_METHOD(third, IDXGISwapChain3Vtbl, SetColorSpace1, set_color_space);
        com_release(first);
        com_release(third);
    }
    return result;
}

/* ---- Factories ---- */

static HRESULT STDMETHODCALLTYPE create(void *self, IUnknown *maker, void *wanted, IDXGISwapChain **made)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(void *, IUnknown *, void *, IDXGISwapChain **);
    return adopt_swapchain(ORIGINAL(method, self, create)(self, maker, wanted, made), maker, made);
}

static HRESULT STDMETHODCALLTYPE create_for_hwnd(void *self, IUnknown *maker, HWND window, const void *wanted,
                                                 const void *full_screen, void *output, IDXGISwapChain **made)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(void *, IUnknown *, HWND, const void *, const void *, void *,
                                                IDXGISwapChain **);
    method original = ORIGINAL(method, self, create_for_hwnd);
    return adopt_swapchain(original(self, maker, window, wanted, full_screen, output, made), maker, made);
}

static HRESULT STDMETHODCALLTYPE create_for_core_window(void *self, IUnknown *maker, void *window,
                                                        const void *wanted, void *output, IDXGISwapChain **made)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(void *, IUnknown *, void *, const void *, void *,
                                                IDXGISwapChain **);
    method original = ORIGINAL(method, self, create_for_core_window);
    return adopt_swapchain(original(self, maker, window, wanted, output, made), maker, made);
}

static HRESULT STDMETHODCALLTYPE create_for_composition(void *self, IUnknown *maker, const void *wanted,
                                                        void *output, IDXGISwapChain **made)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(void *, IUnknown *, const void *, void *, IDXGISwapChain **);
    method original = ORIGINAL(method, self, create_for_composition);
    return adopt_swapchain(original(self, maker, wanted, output, made), maker, made);
}

static HRESULT adopt_factory(HRESULT result, void *const *made)
{
    if (SUCCEEDED(result)) {
        void *oldest = com_query(*made, &IID_IDXGIFactory);
        void *second = com_query(*made, &IID_IDXGIFactory2);
        PATCH_METHOD(oldest, IDXGIFactoryVtbl, CreateSwapChain, create);
        PATCH_METHOD(second, IDXGIFactory2Vtbl, CreateSwapChainForHwnd, create_for_hwnd);
        PATCH_METHOD(second, IDXGIFactory2Vtbl, CreateSwapChainForCoreWindow, create_for_core_window);
        PATCH_METHOD(second, IDXGIFactory2Vtbl, CreateSwapChainForComposition, create_for_composition);
        com_release(oldest);
        com_release(second);
    }
    return result;
}

typedef HRESULT(WINAPI *factory_maker)(const IID *, void **);
typedef HRESULT(WINAPI *flagged_factory_maker)(UINT, const IID *, void **);

static function real_factory, real_factory1, real_factory2;

static HRESULT WINAPI create_factory(const IID *wanted, void **made)
{
    return adopt_factory(((factory_maker)real_factory)(wanted, made), made);
}

static HRESULT WINAPI create_factory1(const IID *wanted, void **made)
{
    return adopt_factory(((factory_maker)real_factory1)(wanted, made), made);
}

static HRESULT WINAPI create_factory2(UINT flags, const IID *wanted, void **made)
{
    return adopt_factory(((flagged_factory_maker)real_factory2)(flags, wanted, made), made);
}

/* D3D11CreateDeviceAndSwapChain gets its factory from one of these too. */
const route dxgi_routes[] = {{L"dxgi.dll", "CreateDXGIFactory", (function)create_factory, &real_factory},
                             {L"dxgi.dll", "CreateDXGIFactory1", (function)create_factory1, &real_factory1},
                             {L"dxgi.dll", "CreateDXGIFactory2", (function)create_factory2, &real_factory2},
                             {0}};
