/* crashcam_d3d12.h: checks what the game gave, and follows each ticket from its recording to its fence. */
#include "crashcam_d3d12.h"

#include "capture/d3d12/draw.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(D3D_FLIGHTS == CRASHCAM_D3D12_MAX_IN_FLIGHT, "the header promises this");

/* Tickets rise. Each is the value that its flight's fence will reach, and its remainder names that flight. */
typedef struct flight {
    ID3D12Fence *fence;           /* its own, so that lists may be submitted in any order */
    uint64_t ticket;              /* 0 while the flight is free */
    _Atomic uint64_t open_ticket; /* the same until the game says what became of it; then 0 */
    atomic_bool cancelled;
    sink_frame frame;
} flight;

struct crashcam_d3d12 {
    d3d_capture base;
    d3d12_drawer drawer;
    flight flights[D3D_FLIGHTS];
    uint64_t last_given, last_delivered;
};

typedef struct d3d12_request {
    crashcam_d3d12_picture picture;
    uint64_t *ticket;
    d3d12_job job;
} d3d12_request;

static int flight_of(uint64_t ticket)
{
    return (int)((ticket - 1) % D3D_FLIGHTS);
}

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
        if (self->flights[i].ticket) {
            sink_drop(self->base.front.cam);
        }
    }
    d3d12_drawer_close(&self->drawer);
    front_close(&self->base.front);
    free(self);
}

/* S_FALSE while the GPU is still at it. */
static HRESULT progress_of(const flight *f)
{
    uint64_t reached = ID3D12Fence_GetCompletedValue(f->fence);
    /* On a removed device every fence reads as the highest value, and the buffer holds anything. */
    return reached == UINT64_MAX ? DXGI_ERROR_DEVICE_REMOVED : reached < f->ticket ? S_FALSE : S_OK;
}

static HRESULT deliver(crashcam_d3d12 *self, const flight *f)
{
    const sink_frame *frame = &f->frame;
    ID3D12Resource *readback = self->drawer.cargo[flight_of(f->ticket)].readback;
    void *memory;
    HRESULT result =
        ID3D12Resource_Map(readback, 0, &(D3D12_RANGE){.End = canvas_bytes(self->base.canvas)}, &memory);
    if (SUCCEEDED(result)) {
        if (sink_active(self->base.front.cam)) {
            sink_deliver(self->base.front.cam, frame,
                         d3d_packed_view(memory, self->base.canvas.stride, frame->box));
        }
        ID3D12Resource_Unmap(readback, 0, &(D3D12_RANGE){0});
    }
    return result;
}

/* One whose ticket is open is passed over: a game that never submits it must not hold up the rest. */
static flight *oldest_closed(crashcam_d3d12 *self)
{
    flight *oldest = NULL;
    for (flight *f = self->flights; f < self->flights + D3D_FLIGHTS; f++) {
        if (f->ticket && !atomic_load(&f->open_ticket) && (!oldest || f->ticket < oldest->ticket)) {
            oldest = f;
        }
    }
    return oldest;
}

static crashcam_result collect(void *backend, uint32_t timeout_ms)
{
    (void)timeout_ms;
    crashcam_d3d12 *self = backend;
    d3d_capture *base = &self->base;
    for (flight *f; !atomic_load(&base->lost) && (f = oldest_closed(self)) != NULL; f->ticket = 0) {
        bool cancelled = atomic_load(&f->cancelled);
        HRESULT result = cancelled ? S_OK : progress_of(f);
        if (result == S_FALSE) {
            return CRASHCAM_ERROR_TIMEOUT;
        }
        bool wanted = !cancelled && SUCCEEDED(result) && f->ticket > self->last_delivered;
        if (wanted) {
            self->last_delivered = f->ticket;
            result = deliver(self, f);
        }
        d3d12_unload(&self->drawer.cargo[flight_of(f->ticket)]);
        if (!wanted || FAILED(result)) {
            sink_drop(base->front.cam);
        }
        if (FAILED(result)) {
            d3d_fail(base, result, "read a frame back");
        }
    }
    return atomic_load(&base->lost) ? CRASHCAM_ERROR_DEVICE_LOST : CRASHCAM_OK;
}

static crashcam_result judge(void *backend, void *request, front_picture *common, problem *why)
{
    (void)backend;
    d3d12_request *r = request;
    const crashcam_d3d12_picture *picture = &r->picture;
    ID3D12GraphicsCommandList *list = picture->command_list;
    *common = FRONT_PICTURE_OF(picture);
    if (!r->ticket) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_ARGUMENT, "`ticket` is null");
    }
    if (front_is_minimised(common)) {
        return CRASHCAM_OK;
    }
    if (!picture->texture || (list && ID3D12GraphicsCommandList_GetType(list) != D3D12_COMMAND_LIST_TYPE_DIRECT)) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_ARGUMENT,
                            "a picture needs a texture, and its list must be direct");
    }
    D3D12_RESOURCE_DESC facts;
    picture->texture->lpVtbl->GetDesc(picture->texture, &facts);
    if (facts.Dimension != D3D12_RESOURCE_DIMENSION_TEXTURE2D) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_ARGUMENT, "the texture is not 2D");
    }
    r->job = (d3d12_job){.list = list,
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
    return d3d_judge_source(&r->job.source, why);
}

/* The flights take turns, and only one whose ticket is open loses its turn. 0 if the next one is not free. */
static uint64_t next_ticket(const crashcam_d3d12 *self)
{
    for (uint64_t ticket = self->last_given + 1; ticket <= self->last_given + D3D_FLIGHTS; ticket++) {
        const flight *f = &self->flights[flight_of(ticket)];
        if (!atomic_load(&f->open_ticket)) {
            return f->ticket ? 0 : ticket;
        }
    }
    return 0;
}

static crashcam_result start(void *backend, void *request, const sink_frame *frame)
{
    crashcam_d3d12 *self = backend;
    d3d12_request *r = request;
    uint64_t ticket = next_ticket(self);
    if (!ticket) {
        return front_no_room(&self->base.front);
    }
    r->job.flight = flight_of(ticket);
    r->job.box = frame->box;
    HRESULT error = r->job.list ? d3d12_draw(&self->drawer, &r->job) : S_FALSE;
    if (error != S_OK) {
        sink_drop(self->base.front.cam);
        return FAILED(error) ? d3d_fail(&self->base, error, "make the textures") : CRASHCAM_OK;
    }
    flight *f = &self->flights[r->job.flight];
    f->frame = *frame;
    *r->ticket = f->ticket = self->last_given = ticket;
    atomic_store(&f->open_ticket, ticket);
    return CRASHCAM_OK;
}

static const capture_api api = {.capture_call = "crashcam_d3d12_capture",
                                .options = {STRUCT_SIZES(crashcam_d3d12_options, device),
                                            .reserved = {STRUCT_FIELD(crashcam_d3d12_options, reserved)}},
                                .picture = {STRUCT_SIZES(crashcam_d3d12_picture, window),
                                            .reserved = {STRUCT_FIELD(crashcam_d3d12_picture, reserved),
                                                         STRUCT_FIELD(crashcam_d3d12_picture, reserved_pointer)}},
                                .collect = collect,
                                .judge = judge,
                                .start = start,
                                .unfinished = CRASHCAM_OK,
                                .stuck_advice =
                                    "pass every ticket to crashcam_d3d12_submitted or crashcam_d3d12_cancel"};

crashcam_result crashcam_d3d12_create(crashcam *cam, const crashcam_d3d12_options *options, crashcam_d3d12 **d3d12)
{
    crashcam_d3d12_options given;
    crashcam_result result = front_read_options(&api, cam, d3d12, &given, options);
    if (result != CRASHCAM_OK) {
        return result;
    }
    crashcam_d3d12 *self = given.device ? calloc(1, sizeof *self) : NULL;
    if (!self) {
        return given.device ? CRASHCAM_ERROR_OUT_OF_MEMORY : CRASHCAM_ERROR_ARGUMENT;
    }
    result = d3d_capture_open(&self->base, &api, cam);
    result = result == CRASHCAM_OK ? open_device(self, given.device) : result;
    if (result == CRASHCAM_OK) {
        *d3d12 = self;
    } else {
        free_all(self);
    }
    return result;
}

crashcam_result crashcam_d3d12_capture(crashcam_d3d12 *self, const crashcam_d3d12_picture *picture,
                                       uint64_t *ticket)
{
    if (ticket) {
        *ticket = 0;
    }
    d3d12_request request;
    request.ticket = ticket;
    return front_capture(self, &request, picture);
}

crashcam_result crashcam_d3d12_flush(crashcam_d3d12 *self, uint32_t timeout_ms)
{
    return front_is_active(self) ? front_flush(self, timeout_ms) : CRASHCAM_OFF;
}

crashcam_result crashcam_d3d12_destroy(crashcam_d3d12 *self, uint32_t timeout_ms)
{
    if (!self) {
        return CRASHCAM_OFF;
    }
    for (int i = 0; i < D3D_FLIGHTS; i++) {
        crashcam_d3d12_cancel(self, atomic_load(&self->flights[i].open_ticket));
    }
    front_flush(self, timeout_ms);
    if (collect(self, 0) == CRASHCAM_ERROR_TIMEOUT) {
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
    flight *f = &self->flights[flight_of(ticket)];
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
