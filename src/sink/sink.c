/* The sink's life, and what a backend may ask or tell it outside a present. */
#include "channel/frames.h"
#include "channel/members.h"
#include "os/hook_stop.h"
#include "sink/state.h"

#include <string.h>

void sink_init(sink_state *sink, channel *c, bool passive, void (*destroy)(crashcam *cam))
{
    const settings *s = channel_settings(c);
    sink->references = 1;
    sink->destroy = destroy;
    sink->fork_count = os_fork_count();
    sink->pid = os_pid();
    sink->channel = c;
    sink->passive = passive;
    sink->canvas = (canvas){s->width, s->height, frames_shape_of(c).stride};
    sink->pacer.interval_ns = NS_PER_SECOND / s->fps;
    sink->followed.member = CHANNEL_MEMBERS;
    if (passive) {
        os_hook_stop_watch();
    }
}

void sink_stop_hooks(void)
{
    os_hook_stop_raise();
}

void sink_retain(crashcam *cam)
{
    sink_of(cam)->references++;
}

void sink_release(crashcam *cam)
{
    if (cam && --sink_of(cam)->references == 0) {
        sink_of(cam)->destroy(cam);
    }
}

crashcam_result sink_read_struct(void *ours, size_t our_size, size_t first_size, const void *theirs)
{
    if (!theirs) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    size_t size = *(const uint32_t *)theirs;
    /* First, where the compiler knows no bound: it copies a bounded size with `rep movs`, which starts slowly. */
    if (size == our_size) {
        memcpy(ours, theirs, our_size);
        return CRASHCAM_OK;
    }
    if (size < first_size || size > SINK_LARGEST_STRUCT) {
        return CRASHCAM_ERROR_STRUCT_SIZE;
    }
    for (size_t i = our_size; i < size; i++) {
        if (((const uint8_t *)theirs)[i] != 0) {
            return CRASHCAM_ERROR_UNKNOWN_FIELD;
        }
    }
    if (size < our_size) {
        memset(ours, 0, our_size);
    }
    memcpy(ours, theirs, size < our_size ? size : our_size);
    return CRASHCAM_OK;
}

bool sink_active(const crashcam *cam)
{
    return cam && !sink_of(cam)->stopped && sink_of(cam)->fork_count == os_fork_count();
}

canvas sink_canvas(const crashcam *cam)
{
    return sink_of(cam)->canvas;
}
