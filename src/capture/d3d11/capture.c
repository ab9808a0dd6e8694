/* crashcam_d3d11.h: checks what the game gave, and reads frames back once the GPU says that they are done. */
#include "crashcam_d3d11.h"

#include "capture/d3d11/draw.h"

#include <stdlib.h>

typedef struct flight {
    ID3D11Resource *readback;
    ID3D11Query *done;
    sink_frame frame;
} flight;

struct crashcam_d3d11 {
    d3d_capture base;
    d3d11_drawer drawer;
    ID3D11Multithread *lock; /* the context's own; may be null */
    /* Frames `finished` to `started` are on the GPU; frame n is at n % D3D_FLIGHTS. */
    uint64_t started, finished;
    flight flights[D3D_FLIGHTS];
};

typedef struct d3d11_request {
    crashcam_d3d11_picture picture;
    d3d_source source;
} d3d11_request;

static void name_adapter(crashcam_d3d11 *self)
{
    IDXGIDevice *device = com_query(self->drawer.device, &IID_IDXGIDevice);
    IDXGIAdapter *adapter = NULL;
    if (device && SUCCEEDED(IDXGIDevice_GetAdapter(device, &adapter))) {
        d3d_name_adapter(&self->base, adapter);
    }
    com_release(adapter);
    com_release(device);
}

static crashcam_result open_device(crashcam_d3d11 *self, ID3D11DeviceContext *context)
{
    HRESULT result = d3d11_drawer_open(&self->drawer, context, &self->base);
    if (FAILED(result)) {
        return d3d_fail(&self->base, result, "make the shaders, which need Direct3D 11.1 and feature level 10.0");
    }
    for (flight *f = self->flights; SUCCEEDED(result) && f < self->flights + D3D_FLIGHTS; f++) {
        const D3D11_QUERY_DESC event = {.Query = D3D11_QUERY_EVENT};
        result = d3d11_make_readback(&self->drawer, &f->readback);
        result = FAILED(result) ? result : ID3D11Device1_CreateQuery(self->drawer.device, &event, &f->done);
    }
    if (FAILED(result)) {
        return d3d_fail(&self->base, result, "make the textures");
    }
    self->lock = com_query(context, &IID_ID3D11Multithread);
    name_adapter(self);
    return CRASHCAM_OK;
}

/* S_FALSE while the GPU is still at it. */
static HRESULT deliver(crashcam_d3d11 *self, const flight *f)
{
    /* Some drivers wait in Map whatever its flags say, so the query is asked first. The game's Present flushes. */
    ID3D11DeviceContext1 *context = self->drawer.context;
    HRESULT result = ID3D11DeviceContext1_GetData(context, (ID3D11Asynchronous *)f->done, NULL, 0,
                                                  D3D11_ASYNC_GETDATA_DONOTFLUSH);
    D3D11_MAPPED_SUBRESOURCE mapped = {0};
    if (result == S_OK) {
        result =
            ID3D11DeviceContext1_Map(context, f->readback, 0, D3D11_MAP_READ, D3D11_MAP_FLAG_DO_NOT_WAIT, &mapped);
    }
    if (result != S_OK) {
        return result == DXGI_ERROR_WAS_STILL_DRAWING ? S_FALSE : result;
    }
    if (!mapped.pData) {
        return E_UNEXPECTED;
    }
    sink_deliver(self->base.front.cam, &f->frame, d3d_packed_view(mapped.pData, mapped.RowPitch, f->frame.box));
    ID3D11DeviceContext1_Unmap(context, f->readback, 0);
    return S_OK;
}

static crashcam_result collect(void *backend, uint32_t timeout_ms)
{
    (void)timeout_ms;
    crashcam_d3d11 *self = backend;
    d3d_capture *base = &self->base;
    while (!atomic_load(&base->lost) && self->finished < self->started) {
        HRESULT result = deliver(self, &self->flights[self->finished % D3D_FLIGHTS]);
        if (result == S_FALSE) {
            return CRASHCAM_ERROR_TIMEOUT;
        }
        self->finished++;
        if (FAILED(result)) {
            sink_drop(base->front.cam);
            return d3d_fail(base, result, "read a frame back");
        }
    }
    return atomic_load(&base->lost) ? CRASHCAM_ERROR_DEVICE_LOST : CRASHCAM_OK;
}

static crashcam_result judge(void *backend, void *request, front_picture *common, problem *why)
{
    (void)backend;
    const crashcam_d3d11_picture *picture = request;
    d3d_source *source = &((d3d11_request *)request)->source;
    *common = FRONT_PICTURE_OF(picture);
    if (front_is_minimised(common)) {
        return CRASHCAM_OK;
    }
    if (!picture->texture) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_ARGUMENT, "the texture is null");
    }
    D3D11_TEXTURE2D_DESC facts;
    ID3D11Texture2D_GetDesc(picture->texture, &facts);
    *source = (d3d_source){.picture = {picture->width, picture->height},
                           .size = {facts.Width, facts.Height},
                           .format = facts.Format,
                           .samples = facts.SampleDesc.Count,
                           .slices = facts.ArraySize,
                           .mip_levels = facts.MipLevels,
                           .slice = picture->array_slice,
                           .color_space = picture->color_space,
                           .sampleable = facts.BindFlags & D3D11_BIND_SHADER_RESOURCE};
    return d3d_judge_source(source, why);
}

static HRESULT start_flight(crashcam_d3d11 *self, flight *f, ID3D11Texture2D *texture, const d3d_source *source)
{
    /* A video player may share the context from its own thread, and must not find our state in it. */
    if (self->lock) {
        ID3D11Multithread_Enter(self->lock);
    }
    HRESULT result = d3d11_draw(&self->drawer, (ID3D11Resource *)texture, source, f->frame.box, f->readback);
    ID3D11DeviceContext1_End(self->drawer.context, (ID3D11Asynchronous *)f->done);
    if (self->lock) {
        ID3D11Multithread_Leave(self->lock);
    }
    return result;
}

static crashcam_result start(void *backend, void *request, const sink_frame *frame)
{
    crashcam_d3d11 *self = backend;
    const d3d11_request *r = request;
    if (self->started - self->finished == D3D_FLIGHTS) {
        return front_no_room(&self->base.front);
    }
    flight *f = &self->flights[self->started % D3D_FLIGHTS];
    f->frame = *frame;
    HRESULT error = start_flight(self, f, r->picture.texture, &r->source);
    if (FAILED(error)) {
        sink_drop(self->base.front.cam);
        return d3d_fail(&self->base, error, "make the textures");
    }
    /* A game that only draws off screen never presents, and its commands might wait in the context for ever. */
    if (++self->started - self->finished == D3D_FLIGHTS) {
        ID3D11DeviceContext1_Flush(self->drawer.context);
    }
    return CRASHCAM_OK;
}

static const capture_api api = {.capture_call = "crashcam_d3d11_capture",
                                .options = {STRUCT_SIZES(crashcam_d3d11_options, context),
                                            .reserved = {STRUCT_FIELD(crashcam_d3d11_options, reserved)}},
                                .picture = {STRUCT_SIZES(crashcam_d3d11_picture, window),
                                            .reserved = {STRUCT_FIELD(crashcam_d3d11_picture, reserved)}},
                                .collect = collect,
                                .judge = judge,
                                .start = start,
                                .unfinished = CRASHCAM_OK};

crashcam_result crashcam_d3d11_create(crashcam *cam, const crashcam_d3d11_options *options, crashcam_d3d11 **d3d11)
{
    crashcam_d3d11_options given;
    crashcam_result result = front_read_options(&api, cam, d3d11, &given, options);
    if (result != CRASHCAM_OK) {
        return result;
    }
    if (!given.context || ID3D11DeviceContext_GetType(given.context) != D3D11_DEVICE_CONTEXT_IMMEDIATE) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    crashcam_d3d11 *self = calloc(1, sizeof *self);
    if (!self) {
        return CRASHCAM_ERROR_OUT_OF_MEMORY;
    }
    result = d3d_capture_open(&self->base, &api, cam);
    result = result == CRASHCAM_OK ? open_device(self, given.context) : result;
    if (result == CRASHCAM_OK) {
        *d3d11 = self;
    } else {
        crashcam_d3d11_destroy(self);
    }
    return result;
}

void crashcam_d3d11_destroy(crashcam_d3d11 *self)
{
    if (!self) {
        return;
    }
    for (int i = 0; i < D3D_FLIGHTS; i++) {
        com_release(self->flights[i].readback);
        com_release(self->flights[i].done);
    }
    com_release(self->lock);
    d3d11_drawer_close(&self->drawer);
    for (; self->finished < self->started; self->finished++) {
        sink_drop(self->base.front.cam);
    }
    front_close(&self->base.front);
    free(self);
}

crashcam_result crashcam_d3d11_capture(crashcam_d3d11 *self, const crashcam_d3d11_picture *picture)
{
    d3d11_request request;
    return front_capture(self, &request, picture);
}

crashcam_result crashcam_d3d11_flush(crashcam_d3d11 *self, uint32_t timeout_ms)
{
    if (!front_is_active(self)) {
        return CRASHCAM_OFF;
    }
    if (timeout_ms > 0) {
        ID3D11DeviceContext1_Flush(self->drawer.context);
    }
    return front_flush(self, timeout_ms);
}
