/* Stands where the recorder would. */
#include "conformance/tap.h"

#include "channel/frames.h"
#include "channel/status.h"
#include "client/client.h"
#include "support/check.h"

crashcam *tap_open(uint32_t width, uint32_t height)
{
    static settings s;
    problem why = {""};
    crashcam *cam = NULL;
    crashcam_options options = {
        .struct_size = sizeof options, .directory = "unused", .width = width, .height = height};
    CHECK(settings_from_options(&options, &s) == CRASHCAM_OK && id_make(s.id));
    channel *c = channel_create(&s, &why);
    CHECK_THAT(c, "%s", why.text);
    CHECK(client_attach(c, false, "tap", &cam) == CRASHCAM_OK);
    return cam;
}

void tap_make_due(crashcam *cam)
{
    cam->sink.pacer.deadline_ns = 0;
}

void tap_make_not_due(crashcam *cam)
{
    cam->sink.pacer.deadline_ns = INT64_MAX;
}

bool tap_take(crashcam *cam, uint8_t *out)
{
    frame_claim claim;
    int64_t time_ns;
    if (!frames_take(cam->sink.channel, INT64_MAX, &claim, &time_ns)) {
        return false;
    }
    if (out) {
        uint8_t *slot = frames_memory(cam->sink.channel, claim.slot);
        memcpy(out, slot, canvas_bytes(cam->sink.canvas));
        /* So that what a later frame fails to write shows. */
        memset(slot, 0x55, canvas_bytes(cam->sink.canvas));
    }
    frames_release(cam->sink.channel, claim);
    return true;
}

uint64_t tap_dropped(const crashcam *cam)
{
    return channel_read_counts(cam->sink.channel).dropped_frames;
}

uint64_t tap_heartbeats(const crashcam *cam)
{
    return channel_heartbeats(cam->sink.channel);
}
