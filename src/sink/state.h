/* The sink's part of a `crashcam`. It is that struct's first member, so this room needs to know no more of it. */
#ifndef CRASHCAM_SINK_STATE_H
#define CRASHCAM_SINK_STATE_H

#include "channel/presents.h"
#include "channel/privacy.h"
#include "sink/notes.h"
#include "sink/pacer.h"
#include "sink/sink.h"

typedef struct sink_state {
    _Atomic uint32_t references;
    void (*destroy)(crashcam *cam); /* at the last release */
    _Atomic bool stopped;
    uint32_t fork_count, pid;
    channel *channel;
    uint32_t member;
    bool passive;
    canvas canvas;
    _Atomic uint32_t claims; /* slots held through sink_claim */
    _Atomic int in_flight;
    _Atomic uint64_t own_window; /* the followed one if it is this member's, else 0 */

    /* The rest belongs to whoever submits pictures. */
    pacer pacer;
    followed_window followed; /* as of `followed_edition` */
    uint64_t followed_edition;
    uint64_t followed_presents; /* when another window last presented */
    uint32_t unanswered;
    uintptr_t presenting_thread; /* the os_thread_id of the one that the channel names */
    channel_key key;
    bool yielded; /* a hook, in a process whose game has captured for itself */
    bool barred;  /* a hook, in a process whose game has failed to start */
    bool counted; /* crashcam_wants_frame has counted the present in progress */
    channel_masks masks;

    sink_notes notes;
} sink_state;

static inline sink_state *sink_of(const crashcam *cam)
{
    return (sink_state *)cam;
}

/* Readies a zeroed state for this channel, with one reference. The caller then sets `member`. */
void sink_init(sink_state *sink, channel *c, bool passive, void (*destroy)(crashcam *cam));

#endif
