/* crashcam_d3d12.h: checks what the game gave, and follows each ticket from its recording to its fence. */
#include "crashcam_d3d12.h"

#include "capture/d3d12/draw.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_OPTIONS_SIZE (offsetof(crashcam_d3d12_options, device) + sizeof(void *))
#define FIRST_PICTURE_SIZE (offsetof(crashcam_d3d12_picture, window) + sizeof(uint64_t))
_Static_assert(D3D_FLIGHTS == CRASHCAM_D3D12_MAX_IN_FLIGHT, "the header promises this");

/* A ticket is its frame's number plus one, and is also the value that its fence will reach. */
typedef struct flight {
    ID3D12Fence *fence;           /* its own, so that lists may be submitted in any order */
    _Atomic uint64_t open_ticket; /* until the game says what became of it; then 0 */
    atomic_bool cancelled;
} flight;

struct crashcam_d3d12 {
    d3d_capture base;
    d3d12_drawer drawer;
    flight flights[D3D_FLIGHTS];
};

/* A device knows its adapter only by a number. */
static void name_adapter(crashcam_d3d12 *self)
{
    typedef HRESULT(WINAPI * maker)(const IID *, void **);
    void *library = os_library_open("dxgi.dll");
    maker make = library ? (maker)os_library_function(library, "CreateDXGIFactory1") : NULL;
    IDXGIFactory *factory = NULL;
    IDXGIAdapter *adapter;
    LUID wanted;
    self->drawer.device->lpVtbl->GetAdapterLuid(self->drawer.device, &wanted);
    if (make && SUCCEEDED(make(&IID_IDXGIFactory, (void **)&factory))) {
        for (UINT i = 0; SUCCEEDED(IDXGIFactory_EnumAdapters(factory, i, &adapter)); i++) {
            DXGI_ADAPTER_DESC facts;
            if (SUCCEEDED(IDXGIAdapter_GetDesc(adapter, &facts)) &&
                memcmp(&facts.AdapterLuid, &wanted, sizeof wanted) == 0) {
                d3d_name_adapter(&self->base, adapter);
            }
            com_release(adapter);
        }
    }
    com_release(factory);
    os_library_close(library);
}

static crashcam_result open_device(crashcam_d3d12 *self, ID3D12Device *device)
{
    HRESULT result = d3d12_drawer_open(&self->drawer, device, &self->base);
    for (int i = 0; SUCCEEDED(result) && i < D3D_FLIGHTS; i++) {
        result = ID3D12Device_CreateFence(device, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence,
                                          (void **)&self->flights[i].fence);
    }
    if (FAILED(result)) {
        return d3d_fail(&self->base, result, "make the pipelines");
    }
    name_adapter(self);
    return CRASHCAM_OK;
}

static void free_all(crashcam_d3d12 *self)
{
    for (int i = 0; i < D3D_FLIGHTS; i++) {
        com_release(self->flights[i].fence);
    }
    d3d12_drawer_close(&self->drawer);
    d3d_capture_close(&self->base);
    free(self);
}

crashcam_result crashcam_d3d12_create(crashcam *cam, const crashcam_d3d12_options *options, crashcam_d3d12 **d3d12)
{
    if (!d3d12) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    *d3d12 = NULL;
    crashcam_d3d12_options given;
    crashcam_result result =
        sink_active(cam) ? sink_read_struct(&given, sizeof given, FIRST_OPTIONS_SIZE, options) : CRASHCAM_OFF;
    if (result != CRASHCAM_OK || given.reserved) {
        return result != CRASHCAM_OK ? result : CRASHCAM_ERROR_UNKNOWN_FIELD;
    }
    crashcam_d3d12 *self = given.device ? calloc(1, sizeof *self) : NULL;
    if (!self) {
        return given.device ? CRASHCAM_ERROR_OUT_OF_MEMORY : CRASHCAM_ERROR_ARGUMENT;
    }
    result = d3d_capture_open(&self->base, cam);
    result = result == CRASHCAM_OK ? open_device(self, given.device) : result;
    if (result == CRASHCAM_OK) {
        *d3d12 = self;
    } else {
        free_all(self);
    }
    return result;
}

/* S_FALSE while the GPU is still at it. */
static HRESULT deliver(crashcam_d3d12 *self, uint64_t ticket)
{
    size_t index = (ticket - 1) % D3D_FLIGHTS;
    uint64_t reached = ID3D12Fence_GetCompletedValue(self->flights[index].fence);
    if (reached < ticket || reached == UINT64_MAX) {
        /* On a removed device every fence reads as the highest value, and the buffer holds anything. */
        return reached < ticket ? S_FALSE : DXGI_ERROR_DEVICE_REMOVED;
    }
    const sink_frame *frame = &self->base.frames[index];
    ID3D12Resource *readback = self->drawer.cargo[index].readback;
    void *memory;
    HRESULT result =
        ID3D12Resource_Map(readback, 0, &(D3D12_RANGE){.End = canvas_bytes(self->base.canvas)}, &memory);
    if (SUCCEEDED(result)) {
        if (sink_active(self->base.cam)) {
            sink_deliver(self->base.cam, frame, d3d_packed_view(memory, self->base.canvas.stride, frame->box));
        }
        ID3D12Resource_Unmap(readback, 0, &(D3D12_RANGE){0});
    }
    return result;
}

/* Stops with CRASHCAM_OK at a list that has not been submitted, since waiting would not help. */
static crashcam_result collect(void *backend)
{
    crashcam_d3d12 *self = backend;
    d3d_capture *base = &self->base;
    while (!atomic_load(&base->lost) && base->finished < base->started) {
        size_t oldest = base->finished % D3D_FLIGHTS;
        if (atomic_load(&self->flights[oldest].open_ticket)) {
            break;
        }
        bool cancelled = atomic_load(&self->flights[oldest].cancelled);
        HRESULT result = cancelled ? S_OK : deliver(self, base->finished + 1);
        if (result == S_FALSE) {
            return CRASHCAM_ERROR_TIMEOUT;
        }
        base->finished++;
        d3d12_unload(&self->drawer.cargo[oldest]);
        if (cancelled || FAILED(result)) {
            sink_drop(base->cam);
        }
        if (FAILED(result)) {
            d3d_fail(base, result, "read a frame back");
        }
    }
    return atomic_load(&base->lost) ? CRASHCAM_ERROR_DEVICE_LOST : CRASHCAM_OK;
}

crashcam_result crashcam_d3d12_flush(crashcam_d3d12 *self, uint32_t timeout_ms)
{
    return self && sink_active(self->base.cam) ? d3d_flush(collect, self, timeout_ms) : CRASHCAM_OFF;
}

crashcam_result crashcam_d3d12_destroy(crashcam_d3d12 *self, uint32_t timeout_ms)
{
    if (!self) {
        return CRASHCAM_OFF;
    }
    for (int i = 0; i < D3D_FLIGHTS; i++) {
        crashcam_d3d12_cancel(self, atomic_load(&self->flights[i].open_ticket));
    }
    d3d_flush(collect, self, timeout_ms);
    if (collect(self) == CRASHCAM_ERROR_TIMEOUT) {
        return CRASHCAM_ERROR_TIMEOUT;
    }
    free_all(self);
    return CRASHCAM_OK;
}

/* A null `queue` cancels. These go on after crashcam_stop, because destroy must know what the GPU still uses. */
static crashcam_result close_ticket(crashcam_d3d12 *self, uint64_t ticket, ID3D12CommandQueue *queue)
{
    if (!self || ticket == 0) {
        return self ? CRASHCAM_OK : CRASHCAM_OFF;
    }
    flight *f = &self->flights[(ticket - 1) % D3D_FLIGHTS];
    if (atomic_load(&f->open_ticket) != ticket) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    HRESULT result = queue ? ID3D12CommandQueue_Signal(queue, f->fence, ticket) : S_OK;
    atomic_store(&f->cancelled, !queue || FAILED(result));
    atomic_store(&f->open_ticket, 0);
    return FAILED(result) ? d3d_fail(&self->base, result, "signal a fence") : CRASHCAM_OK;
}

crashcam_result crashcam_d3d12_submitted(crashcam_d3d12 *self, uint64_t ticket, ID3D12CommandQueue *queue)
{
    return self && !queue ? CRASHCAM_ERROR_ARGUMENT : close_ticket(self, ticket, queue);
}

crashcam_result crashcam_d3d12_cancel(crashcam_d3d12 *self, uint64_t ticket)
{
    return close_ticket(self, ticket, NULL);
}

static crashcam_result read_job(crashcam_d3d12 *self, const crashcam_d3d12_picture *picture, d3d12_job *job)
{
    ID3D12GraphicsCommandList *list = picture->command_list;
    if (!picture->texture || (list && ID3D12GraphicsCommandList_GetType(list) != D3D12_COMMAND_LIST_TYPE_DIRECT)) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    D3D12_RESOURCE_DESC facts;
    picture->texture->lpVtbl->GetDesc(picture->texture, &facts);
    if (facts.Dimension != D3D12_RESOURCE_DIMENSION_TEXTURE2D) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    *job = (d3d12_job){.list = list,
                       .picture = picture->texture,
                       .state = picture->state,
                       .source = {.picture = {picture->width, picture->height},
                                  .size = {(uint32_t)facts.Width, facts.Height},
                                  .format = facts.Format,
                                  .samples = facts.SampleDesc.Count,
                                  .slices = facts.DepthOrArraySize,
                                  .mip_levels = facts.MipLevels,
                                  .slice = picture->array_slice,
                                  .color_space = picture->color_space,
                                  .sampleable = picture->sampleable &&
                                                !(facts.Flags & D3D12_RESOURCE_FLAG_DENY_SHADER_RESOURCE)}};
    return d3d_judge_source(&self->base, &job->source);
}

/* One ticket that the game has forgotten holds up all that follow it. */
static void notice_forgotten_ticket(crashcam_d3d12 *self)
{
    d3d_capture *base = &self->base;
    size_t oldest = base->finished % D3D_FLIGHTS;
    if (base->started - base->finished == D3D_FLIGHTS && atomic_load(&self->flights[oldest].open_ticket) &&
        os_now_ns() - base->frames[oldest].time_ns > NS_PER_SECOND) {
        d3d_complain(
            base, CRASHCAM_ERROR_LIMIT,
            "frames are being dropped: pass every ticket to crashcam_d3d12_submitted or crashcam_d3d12_cancel");
    }
}

static crashcam_result present(crashcam_d3d12 *self, const crashcam_d3d12_picture *given, d3d12_job *job,
                               uint64_t *ticket)
{
    sink_picture picture = {given->width,       given->height,     given->window,
                            given->window_kind, given->mask_count, given->masks};
    crashcam_result result;
    job->flight = d3d_present(&self->base, &picture, &result);
    if (job->flight < 0) {
        notice_forgotten_ticket(self);
        return result;
    }
    job->box = self->base.frames[job->flight].box;
    HRESULT error = job->list ? d3d12_draw(&self->drawer, job) : S_FALSE;
    if (error != S_OK) {
        sink_drop(self->base.cam);
        return FAILED(error) ? d3d_fail(&self->base, error, "make the textures") : result;
    }
    *ticket = ++self->base.started;
    atomic_store(&self->flights[job->flight].open_ticket, *ticket);
    return result;
}

crashcam_result crashcam_d3d12_capture(crashcam_d3d12 *self, const crashcam_d3d12_picture *picture,
                                       uint64_t *ticket)
{
    if (!ticket) {
        return self ? CRASHCAM_ERROR_ARGUMENT : CRASHCAM_OFF;
    }
    *ticket = 0;
    crashcam_d3d12_picture given;
    d3d12_job job = {0};
    crashcam_result result = crashcam_d3d12_flush(self, 0);
    result = result == CRASHCAM_OK ? sink_read_struct(&given, sizeof given, FIRST_PICTURE_SIZE, picture) : result;
    if (result == CRASHCAM_OK && (given.reserved || given.reserved_pointer)) {
        result = CRASHCAM_ERROR_UNKNOWN_FIELD;
    }
    if (result == CRASHCAM_OK && given.width > 1 && given.height > 1) {
        result = read_job(self, &given, &job);
    }
    if (result == CRASHCAM_OK) {
        return present(self, &given, &job, ticket);
    }
    /* The game is presenting, even if we cannot see what. */
    crashcam_heartbeat(self ? self->base.cam : NULL);
    return result;
}
