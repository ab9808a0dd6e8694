/* What the sink must write under the channel's lock, kept until the lock is free: the render thread never waits.
 */
#ifndef CRASHCAM_SINK_NOTES_H
#define CRASHCAM_SINK_NOTES_H

#include "channel/log.h"
#include "channel/presents.h"

typedef struct sink_notes {
    atomic_bool waiting; /* the one thing that a frame looks at */
    atomic_bool busy;    /* a thread is using the rest */
    bool has_error, has_gpu;
    channel_key key;
    channel_error error;
    channel_gpu gpu;
} sink_notes;

void notes_write(sink_notes *notes, channel *c);

static inline void notes_retry(sink_notes *notes, channel *c)
{
    if (atomic_load_explicit(&notes->waiting, memory_order_relaxed)) {
        notes_write(notes, c);
    }
}

#endif
