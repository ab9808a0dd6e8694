/* The steps of a create, a capture and a flush that are the same for every API. */
#include "capture/front.h"

#include "capture/picture_note.h"
#include "os/os.h"

#include <string.h>

/* No game runs this many frames ahead of its GPU. */
enum { STUCK_DROPS = 100 };

static bool is_zero(const void *ours, struct_field field)
{
    uint32_t low = 0;
    uint32_t high = 0;
    if (field.size >= sizeof low) {
        memcpy(&low, (const char *)ours + field.offset, sizeof low);
        memcpy(&high, (const char *)ours + field.offset + field.size - sizeof high, sizeof high);
    }
    return (low | high) == 0;
}

static crashcam_result read_struct(const struct_shape *shape, void *ours, const void *theirs)
{
    crashcam_result result = sink_read_struct(ours, shape->size, shape->first_size, theirs);
    if (result == CRASHCAM_OK && !(is_zero(ours, shape->reserved[0]) && is_zero(ours, shape->reserved[1]))) {
        return CRASHCAM_ERROR_UNKNOWN_FIELD;
    }
    return result;
}

crashcam_result front_read_options(const capture_api *api, const crashcam *cam, void *out, void *ours,
                                   const void *theirs)
{
    if (out) {
        memset(out, 0, sizeof(void *));
    }
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    return out ? read_struct(&api->options, ours, theirs) : CRASHCAM_ERROR_ARGUMENT;
}

capture_front front_open(const capture_api *api, crashcam *cam)
{
    sink_retain(cam);
    sink_touch_slots(cam);
    return (capture_front){.api = api, .cam = cam, .fork_count = os_fork_count()};
}

void front_close(capture_front *front)
{
    sink_release(front->cam);
}

bool front_is_ours(const void *backend)
{
    const capture_front *front = backend;
    return front && front->fork_count == os_fork_count();
}

bool front_is_active(const void *backend)
{
    const capture_front *front = backend;
    return front && sink_active(front->cam);
}

static crashcam_result admit(capture_front *front, void *request, const void *theirs, front_picture *picture)
{
    problem why;
    why.text[0] = '\0';
    crashcam_result result = read_struct(&front->api->picture, request, theirs);
    if (result == CRASHCAM_OK) {
        result = front->api->judge(front, request, picture, &why);
    }
    if (result == CRASHCAM_OK && picture->color_space > CRASHCAM_COLOR_SPACE_PQ && !front_is_minimised(picture)) {
        result = FRONT_REFUSE(&why, CRASHCAM_ERROR_FORMAT, "colour space %u is unknown",
                              (unsigned)picture->color_space);
    }
    if (result != CRASHCAM_OK) {
        sink_log(front->cam, CRASHCAM_LOG_ERROR, "%s: %s", front->api->capture_call,
                 why.text[0] ? why.text : crashcam_result_string(result));
    }
    return result;
}

crashcam_result front_capture(void *backend, void *request, const void *their_picture)
{
    capture_front *front = backend;
    if (!front_is_active(front)) {
        return CRASHCAM_OFF;
    }
    if (front->courier) {
        courier_poll(front->courier);
    }
    front_picture picture;
    crashcam_result result = front->api->collect ? front->api->collect(front, 0) : CRASHCAM_OK;
    if (result == CRASHCAM_OK || result == CRASHCAM_ERROR_TIMEOUT) {
        result = admit(front, request, their_picture, &picture);
    }
    if (result != CRASHCAM_OK) {
        /* No picture, but no hang either. */
        crashcam_heartbeat(front->cam);
        return result;
    }
    sink_frame frame;
    result = sink_present(front->cam, &picture.presented, &frame);
    if (!frame.due) {
        return result;
    }
    picture_note(front->cam, &picture.presented, &frame, result == CRASHCAM_OK);
    uint64_t drops_before = front->drops_in_a_row;
    crashcam_result started = front->api->start(front, request, &frame);
    if (front->drops_in_a_row == drops_before) {
        front->drops_in_a_row = 0;
    }
    return started == CRASHCAM_OK ? result : started;
}

crashcam_result front_no_room(capture_front *front)
{
    sink_drop(front->cam);
    if (++front->drops_in_a_row < STUCK_DROPS || !front->api->stuck_advice) {
        return CRASHCAM_OK;
    }
    sink_log(front->cam, CRASHCAM_LOG_ERROR, "%s is stuck: %s", front->api->capture_call,
             front->api->stuck_advice);
    return CRASHCAM_ERROR_GRAPHICS;
}

crashcam_result front_flush(void *backend, uint32_t timeout_ms)
{
    if (!front_is_ours(backend)) {
        return CRASHCAM_OFF;
    }
    const capture_front *front = backend;
    const capture_api *api = front->api;
    if (front->courier) {
        bool drained = courier_flush(front->courier, timeout_ms);
        crashcam_result result = api->collect(backend, 0);
        return result != CRASHCAM_OK || drained ? result : timeout_ms ? CRASHCAM_ERROR_TIMEOUT : api->unfinished;
    }
    if (timeout_ms == 0) {
        crashcam_result result = api->collect(backend, 0);
        return result == CRASHCAM_ERROR_TIMEOUT ? api->unfinished : result;
    }
    int64_t deadline_ns = os_now_ns() + timeout_ms * NS_PER_MS;
    crashcam_result result = api->collect(backend, timeout_ms);
    while (result == CRASHCAM_ERROR_TIMEOUT && os_now_ns() < deadline_ns) {
        os_sleep_ms(1);
        result = api->collect(backend, 0);
    }
    return result;
}
