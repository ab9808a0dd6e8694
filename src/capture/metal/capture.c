/* The calls of crashcam_metal.h, and the frames on their way from a capture to its completion handler. */
#include "capture/metal/pass.h"
#include "os/os.h"
#include "sink/sink.h"

#include <stdlib.h>

/* The sizes of the first release, which later ones must go on accepting. */
#define FIRST_OPTIONS_SIZE (offsetof(crashcam_metal_options, device) + sizeof(void *))
#define FIRST_PICTURE_SIZE (offsetof(crashcam_metal_picture, window) + sizeof(uint64_t))

enum { STATUS_COMMITTED = 2, STATUS_COMPLETED = 4, STATUS_ERROR = 5 };
enum { ERROR_ACCESS_REVOKED = 4, ERROR_DEVICE_REMOVED = 11 };
enum { RESOURCE_SHARED_AND_CACHED = 0 };

/* No game runs this many frames ahead of its GPU. */
enum { STUCK_DROPS = 100 };

/* Flights share nothing that is written, so they can end in any order and on any thread. */
typedef struct flight {
    crashcam_metal *metal;
    metal_id buffer;
    uint8_t *memory; /* the buffer's */
    sink_frame frame;
    atomic_bool busy;
} flight;

struct crashcam_metal {
    crashcam *cam;
    canvas canvas;
    metal_id device, pipeline;
    flight flights[CRASHCAM_METAL_MAX_IN_FLIGHT];
    _Atomic uint32_t holders; /* the game, and each busy flight */
    atomic_bool lost;
    uint32_t fork_count;
    uint64_t drops_in_a_row;
};

static crashcam_result fail(const crashcam_metal *metal, crashcam_result result, const char *reason)
{
    sink_log(metal->cam, CRASHCAM_LOG_ERROR, "Metal capture: %s", reason);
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
    sink_set_gpu(metal->cam, 0, metal_text(METAL_GET(metal_id, metal->device, METAL_NAME)));
    return CRASHCAM_OK;
}

static void let_go(crashcam_metal *metal)
{
    if (atomic_fetch_sub(&metal->holders, 1) != 1) {
        return;
    }
    void *pool = metal_pool_push();
    for (size_t i = 0; i < COUNT_OF(metal->flights); i++) {
        METAL_GET(void, metal->flights[i].buffer, METAL_RELEASE);
    }
    METAL_GET(void, metal->pipeline, METAL_RELEASE);
    METAL_GET(void, metal->device, METAL_RELEASE);
    metal_pool_pop(pool);
    sink_release(metal->cam);
    free(metal);
}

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
    sink_retain(cam);
    metal->cam = cam;
    metal->canvas = sink_canvas(cam);
    metal->device = METAL_GET(metal_id, device, METAL_RETAIN);
    metal->holders = 1;
    metal->fork_count = os_fork_count();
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
    if (metal) {
        *metal = NULL;
    }
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    if (!metal) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    crashcam_metal_options ours;
    crashcam_result result = sink_read_struct(&ours, sizeof ours, FIRST_OPTIONS_SIZE, options);
    if (result != CRASHCAM_OK) {
        return result;
    }
    if (ours.reserved) {
        return CRASHCAM_ERROR_UNKNOWN_FIELD;
    }
    return ours.device ? create(cam, ours.device, metal) : CRASHCAM_ERROR_ARGUMENT;
}

/* Unlike sink_active, still true after crashcam_stop. */
static bool is_ours(const crashcam_metal *metal)
{
    return metal && metal->fork_count == os_fork_count();
}

void crashcam_metal_destroy(crashcam_metal *metal)
{
    if (is_ours(metal)) {
        let_go(metal);
    }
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
    sink_log(metal->cam, CRASHCAM_LOG_ERROR, "Metal capture: the command buffer failed: %s",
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
        sink_deliver(metal->cam, &f->frame, canvas_view(metal->canvas, f->memory, f->frame.box));
    } else {
        sink_drop(metal->cam);
    }
    if (status == STATUS_ERROR) {
        note_failure(metal, commands);
    }
    f->busy = false;
    let_go(metal);
}

crashcam_result crashcam_metal_flush(crashcam_metal *metal, uint32_t timeout_ms)
{
    if (!is_ours(metal)) {
        return CRASHCAM_OFF;
    }
    int64_t deadline_ns = os_now_ns() + timeout_ms * NS_PER_MS;
    for (; metal->holders > 1; os_sleep_ms(1)) {
        if (os_now_ns() >= deadline_ns) {
            return CRASHCAM_ERROR_TIMEOUT;
        }
    }
    return metal->lost ? CRASHCAM_ERROR_DEVICE_LOST : CRASHCAM_OK;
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

static crashcam_result take_off(crashcam_metal *metal, metal_id commands, const metal_source *source,
                                const sink_frame *frame)
{
    flight *f = free_flight(metal);
    if (!f) {
        sink_drop(metal->cam);
        return ++metal->drops_in_a_row < STUCK_DROPS
                   ? CRASHCAM_OK
                   : fail(metal, CRASHCAM_ERROR_GRAPHICS, "it is stuck: commit or release every command buffer");
    }
    metal->drops_in_a_row = 0;
    if (!metal_pass_encode(metal->pipeline, commands, source,
                           (metal_target){f->buffer, metal->canvas, frame->box})) {
        sink_drop(metal->cam);
        return fail(metal, CRASHCAM_ERROR_GRAPHICS, "the command buffer gives no compute encoder");
    }
    f->frame = *frame;
    f->busy = true;
    metal->holders++;
    metal_on_completion(commands, land, f);
    return CRASHCAM_OK;
}

static crashcam_result judge(const crashcam_metal *metal, const crashcam_metal_picture *picture,
                             metal_source *source)
{
    if (metal->lost) {
        return fail(metal, CRASHCAM_ERROR_DEVICE_LOST, "the device is lost; the footage so far is kept");
    }
    if (!picture->texture) {
        return CRASHCAM_OK;
    }
    metal_id commands = picture->command_buffer;
    if (!commands || METAL_GET(metal_uint, commands, METAL_STATUS) >= STATUS_COMMITTED ||
        !metal_same_device(commands, metal->device)) {
        return fail(metal, CRASHCAM_ERROR_ARGUMENT,
                    "a picture needs a command buffer of its device, not yet committed");
    }
    problem why;
    crashcam_result result = metal_judge_texture(metal->device, picture, source, &why);
    return result == CRASHCAM_OK ? result : fail(metal, result, why.text);
}

static crashcam_result present(crashcam_metal *metal, const crashcam_metal_picture *picture)
{
    metal_source source = {0};
    crashcam_result result = judge(metal, picture, &source);
    if (result != CRASHCAM_OK) {
        /* No picture, but no hang either. */
        crashcam_heartbeat(metal->cam);
        return result;
    }
    sink_frame frame;
    sink_picture presented = {.width = source.width,
                              .height = source.height,
                              .window = picture->window,
                              .window_kind = picture->window_kind,
                              .mask_count = picture->mask_count,
                              .masks = picture->masks};
    result = sink_present(metal->cam, &presented, &frame);
    crashcam_result started = frame.due ? take_off(metal, picture->command_buffer, &source, &frame) : CRASHCAM_OK;
    return started == CRASHCAM_OK ? result : started;
}

crashcam_result crashcam_metal_capture(crashcam_metal *metal, const crashcam_metal_picture *picture)
{
    if (!metal || !sink_active(metal->cam)) {
        return CRASHCAM_OFF;
    }
    crashcam_metal_picture ours;
    crashcam_result result = sink_read_struct(&ours, sizeof ours, FIRST_PICTURE_SIZE, picture);
    if (result != CRASHCAM_OK) {
        return result;
    }
    void *pool = metal_pool_push();
    result = present(metal, &ours);
    metal_pool_pop(pool);
    return result;
}
