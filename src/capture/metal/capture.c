/* The calls of crashcam_metal.h, and the frames on their way from a capture to its completion handler. */
#include "capture/front.h"
#include "capture/metal/pass.h"
#include "os/os.h"

#include <stdlib.h>

enum { STATUS_COMMITTED = 2, STATUS_COMPLETED = 4, STATUS_ERROR = 5 };
enum { ERROR_ACCESS_REVOKED = 4, ERROR_DEVICE_REMOVED = 11 };
enum { RESOURCE_SHARED_AND_CACHED = 0 };

/* Flights share nothing that is written, so they can end in any order and on any thread. */
typedef struct flight {
    crashcam_metal *metal;
    metal_id buffer;
    uint8_t *memory; /* the buffer's */
    sink_frame frame;
    atomic_bool busy;
} flight;

struct crashcam_metal {
    capture_front front;
    canvas canvas;
    metal_id device, pipeline;
    flight flights[CRASHCAM_METAL_MAX_IN_FLIGHT];
    _Atomic uint32_t references; /* the game, and each busy flight */
    atomic_bool lost;
};

typedef struct metal_request {
    crashcam_metal_picture picture;
    metal_source source;
} metal_request;

static const char device_lost[] = "the device is lost; the footage so far is kept";

static crashcam_result fail(const crashcam_metal *metal, crashcam_result result, const char *reason)
{
    sink_log(metal->front.cam, CRASHCAM_LOG_ERROR, "Metal capture: %s", reason);
    return result;
}

/* ---- Making and freeing ---- */

static crashcam_result set_up(crashcam_metal *metal)
{
    problem why;
    metal->pipeline = metal_pass_create(metal->device, &why);
    if (!metal->pipeline) {
        return fail(metal, CRASHCAM_ERROR_GRAPHICS, why.text);
    }
    for (flight *f = metal->flights; f < metal->flights + COUNT_OF(metal->flights); f++) {
        f->metal = metal;
        f->buffer = METAL_SEND(metal_id, (metal_uint, metal_uint), metal->device, METAL_NEW_BUFFER,
                               canvas_bytes(metal->canvas), RESOURCE_SHARED_AND_CACHED);
        f->memory = METAL_GET(void *, f->buffer, METAL_CONTENTS);
        if (!f->memory) {
            return fail(metal, CRASHCAM_ERROR_OUT_OF_MEMORY, "there is no memory for its buffers");
        }
    }
    sink_set_gpu(metal->front.cam, 0, metal_text(METAL_GET(metal_id, metal->device, METAL_NAME)));
    return CRASHCAM_OK;
}

static void let_go(crashcam_metal *metal)
{
    if (atomic_fetch_sub(&metal->references, 1) != 1) {
        return;
    }
    void *pool = metal_pool_push();
    for (size_t i = 0; i < COUNT_OF(metal->flights); i++) {
        METAL_GET(void, metal->flights[i].buffer, METAL_RELEASE);
    }
    METAL_GET(void, metal->pipeline, METAL_RELEASE);
    METAL_GET(void, metal->device, METAL_RELEASE);
    metal_pool_pop(pool);
    front_close(&metal->front);
    free(metal);
}

/* ---- When a command buffer ends ---- */

static void note_failure(crashcam_metal *metal, metal_id commands)
{
    void *pool = metal_pool_push();
    metal_id error = METAL_GET(metal_id, commands, METAL_ERROR);
    long code = METAL_GET(long, error, METAL_CODE);
    if (code == ERROR_ACCESS_REVOKED || code == ERROR_DEVICE_REMOVED) {
        metal->lost = true;
    }
    sink_log(metal->front.cam, CRASHCAM_LOG_ERROR, "Metal capture: the command buffer failed: %s",
             metal_error_text(error));
    metal_pool_pop(pool);
}

static void land(void *user, metal_id commands)
{
    flight *f = user;
    crashcam_metal *metal = f->metal;
    metal_uint status = METAL_GET(metal_uint, commands, METAL_STATUS);
    /* Otherwise the buffer may hold an older picture, which this frame's masks would not cover. */
    if (status == STATUS_COMPLETED) {
        sink_deliver(metal->front.cam, &f->frame, canvas_view(metal->canvas, f->memory, f->frame.box));
    } else {
        sink_drop(metal->front.cam);
    }
    if (status == STATUS_ERROR) {
        note_failure(metal, commands);
    }
    f->busy = false;
    let_go(metal);
}

/* ---- Every frame ---- */

static flight *free_flight(crashcam_metal *metal)
{
    for (size_t i = 0; i < COUNT_OF(metal->flights); i++) {
        if (!metal->flights[i].busy) {
            return &metal->flights[i];
        }
    }
    return NULL;
}

static crashcam_result start(void *backend, void *request, const sink_frame *frame)
{
    crashcam_metal *metal = backend;
    const metal_source *source = &((metal_request *)request)->source;
    metal_id commands = ((metal_request *)request)->picture.command_buffer;
    flight *f = free_flight(metal);
    if (!f) {
        return front_no_room(&metal->front);
    }
    if (!metal_pass_encode(metal->pipeline, commands, source,
                           (metal_target){f->buffer, metal->canvas, frame->box})) {
        sink_drop(metal->front.cam);
        return fail(metal, CRASHCAM_ERROR_GRAPHICS, "the command buffer gives no compute encoder");
    }
    f->frame = *frame;
    f->busy = true;
    metal->references++;
    metal_on_completion(commands, land, f);
    return CRASHCAM_OK;
}

/* The completion handlers deliver, so there is only their end to look for. */
static crashcam_result collect(void *backend, uint32_t timeout_ms)
{
    (void)timeout_ms;
    const crashcam_metal *metal = backend;
    if (metal->references > 1) {
        return CRASHCAM_ERROR_TIMEOUT;
    }
    return metal->lost ? fail(metal, CRASHCAM_ERROR_DEVICE_LOST, device_lost) : CRASHCAM_OK;
}

static crashcam_result judge(void *backend, void *request, front_picture *picture, problem *why)
{
    const crashcam_metal *metal = backend;
    metal_request *r = request;
    if (metal->lost) {
        return FRONT_REFUSE(why, CRASHCAM_ERROR_DEVICE_LOST, "%s", device_lost);
    }
    crashcam_result result = CRASHCAM_OK;
    r->source = (metal_source){0};
    if (r->picture.texture) {
        metal_id commands = r->picture.command_buffer;
        if (!commands || METAL_GET(metal_uint, commands, METAL_STATUS) >= STATUS_COMMITTED ||
            !metal_same_device(commands, metal->device)) {
            return FRONT_REFUSE(why, CRASHCAM_ERROR_ARGUMENT,
                                "a picture needs a command buffer of its device, not yet committed");
        }
        result = metal_judge_texture(metal->device, &r->picture, &r->source, why);
    }
    *picture = FRONT_PICTURE_OF(&r->picture);
    picture->presented.width = r->source.width;
    picture->presented.height = r->source.height;
    return result;
}

static const capture_api api = {.capture_call = "crashcam_metal_capture",
                                .options = {STRUCT_SIZES(crashcam_metal_options, device),
                                            .reserved = {STRUCT_FIELD(crashcam_metal_options, reserved)}},
                                .picture = {STRUCT_SIZES(crashcam_metal_picture, window)},
                                .collect = collect,
                                .judge = judge,
                                .start = start,
                                .unfinished = CRASHCAM_ERROR_TIMEOUT,
                                .stuck_advice = "commit or release every command buffer"};

/* ---- The calls ---- */

static crashcam_result create(crashcam *cam, metal_id device, crashcam_metal **out)
{
    problem why;
    if (!metal_runtime_open(&why)) {
        sink_log(cam, CRASHCAM_LOG_ERROR, "Metal capture: %s", why.text);
        return CRASHCAM_ERROR_GRAPHICS;
    }
    crashcam_metal *metal = calloc(1, sizeof *metal);
    if (!metal) {
        return CRASHCAM_ERROR_OUT_OF_MEMORY;
    }
    metal->front = front_open(&api, cam);
    metal->canvas = sink_canvas(cam);
    metal->device = METAL_GET(metal_id, device, METAL_RETAIN);
    metal->references = 1;
    void *pool = metal_pool_push();
    crashcam_result result = set_up(metal);
    metal_pool_pop(pool);
    if (result == CRASHCAM_OK) {
        *out = metal;
    } else {
        let_go(metal);
    }
    return result;
}

crashcam_result crashcam_metal_create(crashcam *cam, const crashcam_metal_options *options, crashcam_metal **metal)
{
    crashcam_metal_options ours;
    crashcam_result result = front_read_options(&api, cam, metal, &ours, options);
    if (result != CRASHCAM_OK) {
        return result;
    }
    return ours.device ? create(cam, ours.device, metal) : CRASHCAM_ERROR_ARGUMENT;
}

void crashcam_metal_destroy(crashcam_metal *metal)
{
    if (front_is_ours(metal)) {
        let_go(metal);
    }
}

crashcam_result crashcam_metal_capture(crashcam_metal *metal, const crashcam_metal_picture *picture)
{
    if (!front_is_active(metal)) {
        return CRASHCAM_OFF;
    }
    metal_request request;
    void *pool = metal_pool_push();
    crashcam_result result = front_capture(metal, &request, picture);
    metal_pool_pop(pool);
    return result;
}

crashcam_result crashcam_metal_flush(crashcam_metal *metal, uint32_t timeout_ms)
{
    return front_flush(metal, timeout_ms);
}
