/* crashcam_d3d11.h: checks what the game gave, and reads frames back once the GPU says that they are done. */
#include "crashcam_d3d11.h"

#include "capture/d3d11/draw.h"

#include <stdlib.h>

#define FIRST_OPTIONS_SIZE (offsetof(crashcam_d3d11_options, context) + sizeof(void *))
#define FIRST_PICTURE_SIZE (offsetof(crashcam_d3d11_picture, window) + sizeof(uint64_t))

typedef struct flight {
    ID3D11Resource *readback;
    ID3D11Query *done;
} flight;

struct crashcam_d3d11 {
    d3d_capture base;
    d3d11_drawer drawer;
    ID3D11Multithread *lock; /* the context's own; may be null */
    flight flights[D3D_FLIGHTS];
};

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
    self->lock = com_query(context, &IID_ID3D11Multithread);
    name_adapter(self);
    return CRASHCAM_OK;
}

crashcam_result crashcam_d3d11_create(crashcam *cam, const crashcam_d3d11_options *options, crashcam_d3d11 **d3d11)
{
    if (!d3d11) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    *d3d11 = NULL;
    crashcam_d3d11_options given;
    crashcam_result result =
        sink_active(cam) ? sink_read_struct(&given, sizeof given, FIRST_OPTIONS_SIZE, options) : CRASHCAM_OFF;
    if (result != CRASHCAM_OK || given.reserved) {
        return result != CRASHCAM_OK ? result : CRASHCAM_ERROR_UNKNOWN_FIELD;
    }
    if (!given.context || ID3D11DeviceContext_GetType(given.context) != D3D11_DEVICE_CONTEXT_IMMEDIATE) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    crashcam_d3d11 *self = calloc(1, sizeof *self);
    if (!self) {
        return CRASHCAM_ERROR_OUT_OF_MEMORY;
    }
    result = d3d_capture_open(&self->base, cam);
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
    d3d_capture_close(&self->base);
    free(self);
}

/* S_FALSE while the GPU is still at it. */
static HRESULT deliver(crashcam_d3d11 *self, const flight *f, const sink_frame *frame)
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
    sink_deliver(self->base.cam, frame, d3d_packed_view(mapped.pData, mapped.RowPitch, frame->box));
    ID3D11DeviceContext1_Unmap(context, f->readback, 0);
    return S_OK;
}

static crashcam_result collect(void *backend)
{
    crashcam_d3d11 *self = backend;
    d3d_capture *base = &self->base;
    while (!atomic_load(&base->lost) && base->finished < base->started) {
        size_t oldest = base->finished % D3D_FLIGHTS;
        HRESULT result = deliver(self, &self->flights[oldest], &base->frames[oldest]);
        if (result == S_FALSE) {
            return CRASHCAM_ERROR_TIMEOUT;
        }
        base->finished++;
        if (FAILED(result)) {
            sink_drop(base->cam);
            return d3d_fail(base, result, "read a frame back");
        }
    }
    return atomic_load(&base->lost) ? CRASHCAM_ERROR_DEVICE_LOST : CRASHCAM_OK;
}

crashcam_result crashcam_d3d11_flush(crashcam_d3d11 *self, uint32_t timeout_ms)
{
    if (!self || !sink_active(self->base.cam)) {
        return CRASHCAM_OFF;
    }
    if (timeout_ms > 0) {
        ID3D11DeviceContext1_Flush(self->drawer.context);
    }
    return d3d_flush(collect, self, timeout_ms);
}

static crashcam_result read_source(crashcam_d3d11 *self, const crashcam_d3d11_picture *picture, d3d_source *source)
{
    if (!picture->texture) {
        return CRASHCAM_ERROR_ARGUMENT;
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
    return d3d_judge_source(&self->base, source);
}

static HRESULT start_flight(crashcam_d3d11 *self, int index, ID3D11Texture2D *texture, const d3d_source *source)
{
    flight *f = &self->flights[index];
    HRESULT result = f->readback ? S_OK : d3d11_make_readback(&self->drawer, &f->readback);
    if (SUCCEEDED(result) && !f->done) {
        const D3D11_QUERY_DESC event = {.Query = D3D11_QUERY_EVENT};
        result = ID3D11Device1_CreateQuery(self->drawer.device, &event, &f->done);
    }
    if (FAILED(result)) {
        return result;
    }
    /* A video player may share the context from its own thread, and must not find our state in it. */
    if (self->lock) {
        ID3D11Multithread_Enter(self->lock);
    }
    result =
        d3d11_draw(&self->drawer, (ID3D11Resource *)texture, source, self->base.frames[index].box, f->readback);
    ID3D11DeviceContext1_End(self->drawer.context, (ID3D11Asynchronous *)f->done);
    if (self->lock) {
        ID3D11Multithread_Leave(self->lock);
    }
    return result;
}

static crashcam_result present(crashcam_d3d11 *self, const crashcam_d3d11_picture *given, const d3d_source *source)
{
    sink_picture picture = {given->width,       given->height,     given->window,
                            given->window_kind, given->mask_count, given->masks};
    crashcam_result result;
    int index = d3d_present(&self->base, &picture, &result);
    HRESULT error = index >= 0 ? start_flight(self, index, given->texture, source) : S_OK;
    if (FAILED(error)) {
        sink_drop(self->base.cam);
        return d3d_fail(&self->base, error, "make the textures");
    }
    self->base.started += index >= 0;
    /* A game that only draws off screen never presents, and its commands might wait in the context for ever. */
    if (index >= 0 && self->base.started - self->base.finished == D3D_FLIGHTS) {
        ID3D11DeviceContext1_Flush(self->drawer.context);
    }
    return result;
}

crashcam_result crashcam_d3d11_capture(crashcam_d3d11 *self, const crashcam_d3d11_picture *picture)
{
    crashcam_d3d11_picture given;
    d3d_source source = {0};
    crashcam_result result = crashcam_d3d11_flush(self, 0);
    result = result == CRASHCAM_OK ? sink_read_struct(&given, sizeof given, FIRST_PICTURE_SIZE, picture) : result;
    if (result == CRASHCAM_OK && given.reserved) {
        result = CRASHCAM_ERROR_UNKNOWN_FIELD;
    }
    if (result == CRASHCAM_OK && given.width > 1 && given.height > 1) {
        result = read_source(self, &given, &source);
    }
    if (result == CRASHCAM_OK) {
        return present(self, &given, &source);
    }
    /* The game is presenting, even if we cannot see what. */
    crashcam_heartbeat(self ? self->base.cam : NULL);
    return result;
}
