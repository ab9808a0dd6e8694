/* Captures one swapchain's presents through the public API. */
#include "hooks/windows/swapchain.h"

#include "crashcam_d3d11.h"
#include "crashcam_d3d12.h"
#include "hooks/windows/window.h"

#include <d3d11.h>
#include <d3d12.h>
#include <stdlib.h>

/* One more allocator than there can be tickets, so the next in turn is always idle. */
enum { ALLOCATORS = CRASHCAM_D3D12_MAX_IN_FLIGHT + 1, PATIENCE_MS = 2000 };

static const GUID companion_key = {0x6f1d3c52, 0x84b7, 0x4e0a, {0x9d, 0x35, 0xc2, 0x7e, 0x1b, 0x60, 0xa4, 0xf8}};

struct companion {
    IUnknown unknown;
    _Atomic ULONG references;
    unsigned presents_in_progress;
    HWND claimed;
    uint32_t color_space;

    crashcam_d3d11 *d3d11;

    crashcam_d3d12 *d3d12;
    ID3D12CommandQueue *queues[DXGI_MAX_SWAP_CHAIN_BUFFERS]; /* by buffer; a null stands for the first */
    ID3D12CommandAllocator *allocators[ALLOCATORS];
    ID3D12GraphicsCommandList *list; /* kept open, so a frame that is not due costs nothing; null once it fails */
    unsigned lists_run;
};

static void release_queues(companion *c)
{
    for (size_t i = 0; i < COUNT_OF(c->queues); i++) {
        com_release(c->queues[i]);
        c->queues[i] = NULL;
    }
}

static void destroy(companion *c)
{
    window_release(c->claimed);
    crashcam_d3d11_destroy(c->d3d11);
    /* What a GPU that hangs may still be reading is better leaked. */
    if (crashcam_d3d12_destroy(c->d3d12, PATIENCE_MS) != CRASHCAM_ERROR_TIMEOUT) {
        com_release(c->list);
        for (size_t i = 0; i < ALLOCATORS; i++) {
            com_release(c->allocators[i]);
        }
    }
    release_queues(c);
    free(c);
}

/* A DLL's destructors run after the system has ended the thread that `destroy` would wait for. */
static bool process_is_ending(void)
{
    BOOLEAN(NTAPI * ask)(void) = (BOOLEAN(NTAPI *)(void))win_function(L"ntdll.dll", "RtlDllShutdownInProgress");
    return ask && ask();
}

static ULONG STDMETHODCALLTYPE add_reference(IUnknown *self)
{
    return atomic_fetch_add(&((companion *)self)->references, 1) + 1;
}

static ULONG STDMETHODCALLTYPE release(IUnknown *self)
{
    ULONG left = atomic_fetch_sub(&((companion *)self)->references, 1) - 1;
    if (left == 0 && !process_is_ending()) {
        destroy((companion *)self);
    }
    return left;
}

static HRESULT STDMETHODCALLTYPE query(IUnknown *self, const IID *wanted, void **found)
{
    *found = IsEqualIID(wanted, &IID_IUnknown) ? com_retain(self) : NULL;
    return *found ? S_OK : E_NOINTERFACE;
}

static bool open_d3d11(companion *c, IUnknown *maker)
{
    ID3D11Device *device = com_query(maker, &IID_ID3D11Device);
    crashcam_d3d11_options options = {.struct_size = sizeof options};
    if (device) {
        ID3D11Device_GetImmediateContext(device, &options.context);
        crashcam_d3d11_create(window_recording(), &options, &c->d3d11);
    }
    com_release(options.context);
    com_release(device);
    return c->d3d11 != NULL;
}

static bool open_d3d12(companion *c)
{
    crashcam_d3d12_options options = {.struct_size = sizeof options};
    HRESULT result = ID3D12CommandQueue_GetDevice(c->queues[0], &IID_ID3D12Device, (void **)&options.device);
    for (size_t i = 0; SUCCEEDED(result) && i < ALLOCATORS; i++) {
        result = ID3D12Device_CreateCommandAllocator(options.device, D3D12_COMMAND_LIST_TYPE_DIRECT,
                                                     &IID_ID3D12CommandAllocator, (void **)&c->allocators[i]);
    }
    if (SUCCEEDED(result) && SUCCEEDED(ID3D12Device_CreateCommandList(
                                 options.device, 0, D3D12_COMMAND_LIST_TYPE_DIRECT, c->allocators[0], NULL,
                                 &IID_ID3D12GraphicsCommandList, (void **)&c->list))) {
        crashcam_d3d12_create(window_recording(), &options, &c->d3d12);
    }
    com_release(options.device);
    return c->d3d12 != NULL;
}

/* Null unless it is a direct queue, the only kind that can draw. */
static ID3D12CommandQueue *as_queue(IUnknown *object)
{
    ID3D12CommandQueue *queue = com_query(object, &IID_ID3D12CommandQueue);
    D3D12_COMMAND_QUEUE_DESC facts;
    if (queue && queue->lpVtbl->GetDesc(queue, &facts)->Type != D3D12_COMMAND_LIST_TYPE_DIRECT) {
        com_release(queue);
        return NULL;
    }
    return queue;
}

void companion_attach(IDXGISwapChain *swapchain, IUnknown *maker)
{
    static IUnknownVtbl methods = {query, add_reference, release};
    /* One way of making a swapchain may call another, and a wrapper shares the data of what it wraps. */
    companion *c = companion_of(swapchain) ? NULL : calloc(1, sizeof *c);
    if (!c) {
        return;
    }
    c->unknown.lpVtbl = &methods;
    atomic_init(&c->references, 1);
    c->queues[0] = as_queue(maker);
    if (c->queues[0] ? open_d3d12(c) : open_d3d11(c, maker)) {
        IDXGISwapChain_SetPrivateDataInterface(swapchain, &companion_key, &c->unknown);
    }
    com_release(&c->unknown);
}

companion *companion_of(IDXGISwapChain *swapchain)
{
    IUnknown *found = NULL;
    UINT size = sizeof(void *);
    if (FAILED(IDXGISwapChain_GetPrivateData(swapchain, &companion_key, &size, &found))) {
        return NULL;
    }
    com_release(found);
    return (companion *)found;
}

/* What both APIs' pictures say of a swapchain. */
typedef struct showing {
    uint32_t width, height, window_kind;
    uint64_t window;
    bool sampleable;
} showing;

static void capture_d3d11(companion *c, IDXGISwapChain *swapchain, const showing *s)
{
    crashcam_d3d11_picture picture = {.struct_size = sizeof picture,
                                      .color_space = c->color_space,
                                      .width = s->width,
                                      .height = s->height,
                                      .window = s->window,
                                      .window_kind = s->window_kind};
    if (SUCCEEDED(IDXGISwapChain_GetBuffer(swapchain, 0, &IID_ID3D11Texture2D, (void **)&picture.texture))) {
        crashcam_d3d11_capture(c->d3d11, &picture);
        com_release(picture.texture);
    }
}

static void run_list(companion *c, ID3D12CommandQueue *queue, uint64_t ticket)
{
    bool closed = SUCCEEDED(ID3D12GraphicsCommandList_Close(c->list));
    if (closed) {
        ID3D12CommandQueue_ExecuteCommandLists(queue, 1, (ID3D12CommandList **)&c->list);
        crashcam_d3d12_submitted(c->d3d12, ticket, queue);
    } else {
        crashcam_d3d12_cancel(c->d3d12, ticket);
    }
    ID3D12CommandAllocator *next = c->allocators[++c->lists_run % ALLOCATORS];
    if (!closed || FAILED(ID3D12CommandAllocator_Reset(next)) ||
        FAILED(ID3D12GraphicsCommandList_Reset(c->list, next, NULL))) {
        com_release(c->list);
        c->list = NULL;
    }
}

static void capture_d3d12(companion *c, IDXGISwapChain *swapchain, const showing *s)
{
    IDXGISwapChain3 *newer = com_query(swapchain, &IID_IDXGISwapChain3);
    UINT index = newer ? IDXGISwapChain3_GetCurrentBackBufferIndex(newer) : UINT32_MAX;
    com_release(newer);
    ID3D12CommandQueue *queue = index < COUNT_OF(c->queues) && c->queues[index] ? c->queues[index] : c->queues[0];
    crashcam_d3d12_picture picture = {.struct_size = sizeof picture,
                                      .color_space = c->color_space,
                                      .width = s->width,
                                      .height = s->height,
                                      .window = s->window,
                                      .window_kind = s->window_kind,
                                      .state = D3D12_RESOURCE_STATE_PRESENT,
                                      .sampleable = s->sampleable,
                                      .command_list = c->list};
    if (queue &&
        SUCCEEDED(IDXGISwapChain_GetBuffer(swapchain, index, &IID_ID3D12Resource, (void **)&picture.texture))) {
        uint64_t ticket;
        crashcam_d3d12_capture(c->d3d12, &picture, &ticket);
        if (ticket) {
            run_list(c, queue, ticket);
        }
        com_release(picture.texture);
    }
}

static void capture(companion *c, IDXGISwapChain *swapchain, function entry, function replacement)
{
    DXGI_SWAP_CHAIN_DESC facts;
    if (FAILED(IDXGISwapChain_GetDesc(swapchain, &facts))) {
        return;
    }
    HWND window = facts.OutputWindow;
    if (!c->claimed) {
        window_claim(c->claimed = window);
    }
    bool minimised = window_is_minimised(window);
    showing s = {.width = minimised ? 0 : facts.BufferDesc.Width,
                 .height = minimised ? 0 : facts.BufferDesc.Height,
                 .window = window ? (uintptr_t)window : (uintptr_t)c,
                 .window_kind = window ? CRASHCAM_WINDOW_WIN32 : CRASHCAM_WINDOW_OTHER,
                 .sampleable = facts.BufferUsage & DXGI_USAGE_SHADER_INPUT};
    if (window_is_untouched(entry, replacement, "Present") && hook_try_turn()) {
        (c->d3d12 ? capture_d3d12 : capture_d3d11)(c, swapchain, &s);
        hook_end_turn();
    }
}

void companion_begin_present(companion *c, IDXGISwapChain *swapchain, UINT flags, function entry,
                             function replacement)
{
    if (c && c->presents_in_progress++ == 0) {
        /* With these flags nothing new is shown. A game that is hidden tests until it is seen again. */
        if (flags & (DXGI_PRESENT_TEST | DXGI_PRESENT_DO_NOT_SEQUENCE)) {
            crashcam_heartbeat(window_recording());
        } else {
            capture(c, swapchain, entry, replacement);
        }
    }
}

void companion_end_present(companion *c)
{
    /* A present that waited for the screen has given the GPU time, and the game may not live to the next one.
     * Direct3D 12 has a thread for this. */
    if (c && --c->presents_in_progress == 0) {
        crashcam_d3d11_flush(c->d3d11, 0);
    }
}

void companion_before_resize(companion *c)
{
    crashcam_d3d12_flush(c ? c->d3d12 : NULL, PATIENCE_MS);
}

void companion_set_queues(companion *c, IUnknown *const *queues, UINT count)
{
    if (c && c->d3d12 && queues && count > 0) {
        release_queues(c);
        for (UINT i = 0; i < count && i < COUNT_OF(c->queues); i++) {
            c->queues[i] = as_queue(queues[i]);
        }
    }
}

void companion_set_color_space(companion *c, DXGI_COLOR_SPACE_TYPE space)
{
    /* The default is right for the other two that a game can choose: it follows the format, as DXGI does. */
    if (c) {
        c->color_space = space == DXGI_COLOR_SPACE_RGB_FULL_G2084_NONE_P2020 ? CRASHCAM_COLOR_SPACE_PQ : 0;
    }
}
