/* The way to Present: each factory that the game makes shows us its class, and each swapchain that a factory makes
 * shows us its own, together with its Direct3D 12 queue. We make no device or window of our own to find them. */
#include "hooks/windows/detour.h"
#include "hooks/windows/routes.h"
#include "hooks/windows/swapchain.h"
#include "hooks/windows/window.h"

/* ---- Swapchains ---- */

static HRESULT present(const detour_call *call, IDXGISwapChain *self, UINT interval, UINT flags)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(IDXGISwapChain *, UINT, UINT);
    companion *c = companion_of(self);
    companion_begin_present(c, self, flags, (function)self->lpVtbl->Present, (function)present);
    HRESULT result = ((method)call->original)(self, interval, flags);
    companion_end_present(c);
    return result;
}

static HRESULT present1(const detour_call *call, IDXGISwapChain *self, UINT interval, UINT flags,
                        const void *changes)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(IDXGISwapChain *, UINT, UINT, const void *);
    companion *c = companion_of(self);
    companion_begin_present(c, self, flags, (function)((IDXGISwapChain1 *)self)->lpVtbl->Present1,
                            (function)present1);
    HRESULT result = ((method)call->original)(self, interval, flags, changes);
    companion_end_present(c);
    return result;
}

static HRESULT resize(const detour_call *call, IDXGISwapChain *self, UINT count, UINT width, UINT height,
                      DXGI_FORMAT format, UINT flags)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(IDXGISwapChain *, UINT, UINT, UINT, DXGI_FORMAT, UINT);
    companion_before_resize(companion_of(self));
    return ((method)call->original)(self, count, width, height, format, flags);
}

static HRESULT resize1(const detour_call *call, IDXGISwapChain *self, UINT count, UINT width, UINT height,
                       DXGI_FORMAT format, UINT flags, const UINT *nodes, IUnknown *const *queues)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(IDXGISwapChain *, UINT, UINT, UINT, DXGI_FORMAT, UINT,
                                                const UINT *, IUnknown *const *);
    companion_before_resize(companion_of(self));
    HRESULT result = ((method)call->original)(self, count, width, height, format, flags, nodes, queues);
    if (SUCCEEDED(result)) {
        companion_set_queues(companion_of(self), queues, count);
    }
    return result;
}

static HRESULT set_color_space(const detour_call *call, IDXGISwapChain *self, DXGI_COLOR_SPACE_TYPE space)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(IDXGISwapChain *, DXGI_COLOR_SPACE_TYPE);
    HRESULT result = ((method)call->original)(self, space);
    if (SUCCEEDED(result)) {
        companion_set_color_space(companion_of(self), space);
    }
    return result;
}

static void adopt_swapchain(IDXGISwapChain *made, IUnknown *maker)
{
    problem why;
    void *first = com_query(made, &IID_IDXGISwapChain1);
    void *third = com_query(made, &IID_IDXGISwapChain3);
    /* All or nothing: a resize that we did not see could free buffers that our commands still read. */
    if (DETOUR_METHOD(made, IDXGISwapChainVtbl, Present, present, &why) &&
        DETOUR_METHOD(made, IDXGISwapChainVtbl, ResizeBuffers, resize, &why) &&
        DETOUR_METHOD(first, IDXGISwapChain1Vtbl, Present1, present1, &why) &&
        DETOUR_METHOD(third, IDXGISwapChain3Vtbl, ResizeBuffers1, resize1, &why)) {
        /* Where there is no HDR this one may be a bare stub, which cannot be hooked and need not be. */
        (void)DETOUR_METHOD(third, IDXGISwapChain3Vtbl, SetColorSpace1, set_color_space, NULL);
        companion_attach(made, maker);
    } else {
        hook_complain(window_recording(), why.text);
    }
    com_release(first);
    com_release(third);
}

/* ---- Making a swapchain ---- */

/* NVIDIA's and AMD's drivers can present OpenGL and Vulkan through a swapchain on a device of their own, which
 * they make on any thread. Those frames are captured before they get that far. */
static bool is_for_a_driver(const detour_call *call)
{
    void *callers[32];
    HMODULE opengl = GetModuleHandleW(L"opengl32.dll");
    for (WORD count = RtlCaptureStackBackTrace(0, COUNT_OF(callers), callers, NULL); count > 0; count--) {
        HMODULE module;
        if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                   GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                               callers[count - 1], &module) &&
            (module == opengl || GetProcAddress(module, "DrvSwapBuffers") ||
             GetProcAddress(module, "vk_icdGetInstanceProcAddr"))) {
            return true;
        }
    }
    return wgl_is_swapping(call);
}

/* One call of any of the four methods. */
typedef struct making {
    const detour_call *call;
    void *factory;
    IUnknown *maker;
    void *window, *output;
    const void *full_screen;
    IDXGISwapChain **made;
    HRESULT (*make)(const struct making *m, const void *wanted);
} making;

/* `readable` is `wanted` with buffers that a shader may read, which saves a full-size copy for each capture. It is
 * null where that would not. */
static HRESULT make_and_adopt(const making *m, const void *wanted, const void *readable)
{
    if (is_for_a_driver(m->call) || !window_recording()) {
        return m->make(m, wanted);
    }
    HRESULT result = readable ? m->make(m, readable) : E_FAIL;
    result = SUCCEEDED(result) ? result : m->make(m, wanted);
    if (SUCCEEDED(result) && m->made && *m->made) {
        adopt_swapchain(*m->made, m->maker);
    }
    return result;
}

static bool add_shader_input(DXGI_USAGE *usage, DXGI_FORMAT format, DXGI_SAMPLE_DESC samples)
{
    bool helps = !(*usage & DXGI_USAGE_SHADER_INPUT) && samples.Count == 1 &&
                 format != DXGI_FORMAT_R8G8B8A8_UNORM_SRGB && format != DXGI_FORMAT_B8G8R8A8_UNORM_SRGB;
    *usage |= DXGI_USAGE_SHADER_INPUT;
    return helps;
}

static HRESULT make_oldest(const making *m, const void *wanted)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(void *, IUnknown *, const void *, IDXGISwapChain **);
    return ((method)m->call->original)(m->factory, m->maker, wanted, m->made);
}

static HRESULT create(const detour_call *call, void *self, IUnknown *maker, DXGI_SWAP_CHAIN_DESC *wanted,
                      IDXGISwapChain **made)
{
    DXGI_SWAP_CHAIN_DESC readable = wanted ? *wanted : (DXGI_SWAP_CHAIN_DESC){0};
    bool helps = add_shader_input(&readable.BufferUsage, readable.BufferDesc.Format, readable.SampleDesc);
    return make_and_adopt(&(making){call, self, maker, .made = made, .make = make_oldest}, wanted,
                          helps ? &readable : NULL);
}

static HRESULT make_and_adopt1(const making *m, const DXGI_SWAP_CHAIN_DESC1 *wanted)
{
    DXGI_SWAP_CHAIN_DESC1 readable = wanted ? *wanted : (DXGI_SWAP_CHAIN_DESC1){0};
    bool helps = add_shader_input(&readable.BufferUsage, readable.Format, readable.SampleDesc);
    /* The oldest method may call a newer one, and has chosen already. */
    return make_and_adopt(m, wanted, helps && !detour_is_within(m->call, (function)create) ? &readable : NULL);
}

static HRESULT make_for_hwnd(const making *m, const void *wanted)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(void *, IUnknown *, HWND, const void *, const void *, void *,
                                                IDXGISwapChain **);
    return ((method)m->call->original)(m->factory, m->maker, m->window, wanted, m->full_screen, m->output,
                                       m->made);
}

static HRESULT create_for_hwnd(const detour_call *call, void *self, IUnknown *maker, HWND window,
                               const void *wanted, const void *full_screen, void *output, IDXGISwapChain **made)
{
    return make_and_adopt1(&(making){call, self, maker, window, output, full_screen, made, make_for_hwnd}, wanted);
}

static HRESULT make_for_core_window(const making *m, const void *wanted)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(void *, IUnknown *, void *, const void *, void *,
                                                IDXGISwapChain **);
    return ((method)m->call->original)(m->factory, m->maker, m->window, wanted, m->output, m->made);
}

static HRESULT create_for_core_window(const detour_call *call, void *self, IUnknown *maker, void *window,
                                      const void *wanted, void *output, IDXGISwapChain **made)
{
    return make_and_adopt1(&(making){call, self, maker, window, output, NULL, made, make_for_core_window}, wanted);
}

static HRESULT make_for_composition(const making *m, const void *wanted)
{
    typedef HRESULT(STDMETHODCALLTYPE * method)(void *, IUnknown *, const void *, void *, IDXGISwapChain **);
    return ((method)m->call->original)(m->factory, m->maker, wanted, m->output, m->made);
}

static HRESULT create_for_composition(const detour_call *call, void *self, IUnknown *maker, const void *wanted,
                                      void *output, IDXGISwapChain **made)
{
    return make_and_adopt1(&(making){call, self, maker, NULL, output, NULL, made, make_for_composition}, wanted);
}

/* ---- Factories ---- */

static HRESULT adopt_factory(HRESULT result, void *const *made)
{
    if (FAILED(result)) {
        return result;
    }
    problem why;
    void *oldest = com_query(*made, &IID_IDXGIFactory);
    void *second = com_query(*made, &IID_IDXGIFactory2);
    bool hooked = DETOUR_METHOD(oldest, IDXGIFactoryVtbl, CreateSwapChain, create, &why);
    hooked = DETOUR_METHOD(second, IDXGIFactory2Vtbl, CreateSwapChainForHwnd, create_for_hwnd, &why) && hooked;
    /* A translation layer may have bare stubs for these. */
    (void)DETOUR_METHOD(second, IDXGIFactory2Vtbl, CreateSwapChainForCoreWindow, create_for_core_window, NULL);
    (void)DETOUR_METHOD(second, IDXGIFactory2Vtbl, CreateSwapChainForComposition, create_for_composition, NULL);
    if (!hooked && window_recording()) {
        hook_complain(window_recording(), why.text);
    }
    com_release(oldest);
    com_release(second);
    return result;
}

static HRESULT create_factory(const detour_call *call, const IID *wanted, void **made)
{
    return adopt_factory(((HRESULT(WINAPI *)(const IID *, void **))call->original)(wanted, made), made);
}

static HRESULT create_factory2(const detour_call *call, UINT flags, const IID *wanted, void **made)
{
    return adopt_factory(((HRESULT(WINAPI *)(UINT, const IID *, void **))call->original)(flags, wanted, made),
                         made);
}

/* D3D11CreateDeviceAndSwapChain gets its factory from one of these too. */
const route dxgi_routes[] = {DETOURED(L"dxgi.dll", "CreateDXGIFactory", create_factory),
                             DETOURED(L"dxgi.dll", "CreateDXGIFactory1", create_factory),
                             DETOURED(L"dxgi.dll", "CreateDXGIFactory2", create_factory2),
                             {0}};
