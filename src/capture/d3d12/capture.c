/* crashcam_d3d12.h: checks what the game gave, and follows each ticket from its recording to its fence. */
#include "crashcam_d3d12.h"

#include "capture/d3d12/draw.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(D3D_FLIGHTS == CRASHCAM_D3D12_MAX_IN_FLIGHT, "the header promises this");
_Static_assert(D3D_FLIGHTS == COURIER_FLIGHTS, "each flight needs a seat");

/* Tickets rise. Each is the value that its flight's fence will reach, and its remainder names that flight. */
typedef struct flight {
    ID3D12Fence *fence;           /* its own, so that lists may be submitted in any order */
    _Atomic uint64_t ticket;      /* 0 while the flight is free */
    _Atomic uint64_t open_ticket; /* the same until the game says what became of it; then 0 */
    int seat;                     /* the courier's index for it: ours take turns, as the header promises */
    sink_frame frame;
} flight;

struct crashcam_d3d12 {
    d3d_capture base;
    d3d12_drawer drawer;
    flight flights[D3D_FLIGHTS];
    _Atomic int seated[COURIER_FLIGHTS];
    uint64_t last_given;
    HANDLE fence_event;
    uint64_t awaited;            /* the last ticket for which that event was asked */
    _Atomic HRESULT map_failure; /* the courier's, for the game's thread to tell */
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

/* ---- The courier's side ---- */

static courier_progress await(void *backend, int seat, uint32_t timeout_ms)
{
    crashcam_d3d12 *self = backend;
    const flight *f = &self->flights[self->seated[seat]];
    uint64_t ticket = f->ticket;
    uint64_t reached = ID3D12Fence_GetCompletedValue(f->fence);
    if (reached < ticket && timeout_ms > 0) {
        /* A fence remembers each request, so a GPU that hangs must not be asked in every slice. */
        if (self->awaited != ticket &&
            SUCCEEDED(ID3D12Fence_SetEventOnCompletion(f->fence, ticket, self->fence_event))) {
            self->awaited = ticket;
        }
        WaitForSingleObject(self->fence_event, timeout_ms);
        reached = ID3D12Fence_GetCompletedValue(f->fence);
    }
    /* On a removed device every fence reads as the highest value, and the buffer holds anything. */
    return reached == UINT64_MAX ? COURIER_LOST : reached < ticket ? COURIER_PENDING : COURIER_FINISHED;
}

static void free_flight(crashcam_d3d12 *self, int index)
{
    d3d12_unload(&self->drawer.cargo[index]);
    self->flights[index].ticket = 0;
}

static void drop(void *backend, int seat)
{
    crashcam_d3d12 *self = backend;
    sink_drop(self->base.front.cam);
    free_flight(self, self->seated[seat]);
}

static void deliver(void *backend, int seat)
{
    crashcam_d3d12 *self = backend;
    int index = self->seated[seat];
    const sink_frame *frame = &self->flights[index].frame;
    ID3D12Resource *readback = self->drawer.cargo[index].readback;
    void *memory;
    HRESULT result =
        ID3D12Resource_Map(readback, 0, &(D3D12_RANGE){.End = canvas_bytes(self->base.canvas)}, &memory);
    if (FAILED(result)) {
        self->map_failure = result;
        drop(self, seat);
        return;
    }
    sink_deliver(self->base.front.cam, frame, d3d_packed_view(memory, self->base.canvas.stride, frame->box));
    ID3D12Resource_Unmap(readback, 0, &(D3D12_RANGE){0});
    free_flight(self, index);
}

/* ---- The game's side ---- */

static crashcam_result open_device(crashcam_d3d12 *self, ID3D12Device *device)
{
    static const courier_api carrying = {.await = await, .deliver = deliver, .drop = drop};
    HRESULT result = d3d12_drawer_open(&self->drawer, device, &self->base);
    for (int i = 0; SUCCEEDED(result) && i < D3D_FLIGHTS; i++) {
        result = ID3D12Device_CreateFence(device, 0, D3D12_FENCE_FLAG_NONE, &IID_ID3D12Fence,
                                          (void **)&self->flights[i].fence);
    }
    if (FAILED(result)) {
        return d3d_fail(&self->base, result, "make the pipelines");
    }
    name_adapter(self);
    self->fence_event = CreateEventW(NULL, FALSE, FALSE, NULL);
    self->base.front.courier = self->fence_event ? courier_start(&carrying, self, self->base.front.cam) : NULL;
    return self->base.front.courier ? CRASHCAM_OK : d3d_fail(&self->base, E_OUTOFMEMORY, "start a thread");
}

static void free_all(crashcam_d3d12 *self)
{
    for (int i = 0; i < D3D_FLIGHTS; i++) {
        com_release(self->flights[i].fence);
    }
    if (self->fence_event) {
        CloseHandle(self->fence_event);
    }
    d3d12_drawer_close(&self->drawer);
    front_close(&self->base.front);
    free(self);
}

/* The courier has handed the frames over; only what went wrong is left to tell. */
static crashcam_result collect(void *backend, uint32_t timeout_ms)
{
    (void)timeout_ms;
    crashcam_d3d12 *self = backend;
    HRESULT failure = courier_has_lost_device(self->base.front.courier)
                          ? DXGI_ERROR_DEVICE_REMOVED
                          : atomic_exchange(&self->map_failure, S_OK);
    if (FAILED(failure)) {
        d3d_fail(&self->base, failure, "read a frame back");
    }
    return atomic_load(&self->base.lost) ? CRASHCAM_ERROR_DEVICE_LOST : CRASHCAM_OK;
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
    int seat = courier_free_flight(self->base.front.courier);
    if (!ticket || seat == COURIER_NO_FLIGHT) {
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
    f->seat = seat;
    self->seated[seat] = r->job.flight;
    f->ticket = *r->ticket = self->last_given = ticket;
    courier_recorded(self->base.front.courier, seat);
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
    if (!courier_close(self->base.front.courier, timeout_ms)) {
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
    (queue && SUCCEEDED(result) ? courier_submitted : courier_cancel)(self->base.front.courier, f->seat);
    /* Last, so that a capture on another thread passes this flight over, and does not find it taken. */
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
