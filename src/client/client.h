/* What a `crashcam` is, for the files of this room. */
#ifndef CRASHCAM_CLIENT_CLIENT_H
#define CRASHCAM_CLIENT_CLIENT_H

#include "capture/pixels/pixels.h"
#include "sink/pacer.h"
#include "supervisor/supervisor.h"

struct crashcam {
    _Atomic uint32_t references;
    _Atomic bool stopped;
    uint32_t fork_count, pid;
    channel *channel;
    supervisor *supervisor; /* null when it has joined `crashcam run` */
    uint32_t member;
    bool passive;
    char id[CRASHCAM_ID_SIZE];
    crashcam_log_callback log_callback;
    void *log_user_data;
    canvas canvas;

    /* The rest belongs to whoever submits pictures. */
    pixels_converter *converter;
    pacer pacer;
    followed_window holder; /* as of `holder_edition` */
    uint64_t holder_edition;
    uint64_t holders_presents; /* when another window last presented */
    uint32_t unanswered;
    channel_key key;
    bool yielded; /* a hook, in a process whose game has captured for itself */
    bool counted; /* crashcam_wants_frame has counted the present in progress */
    channel_masks masks;
};

/* A channel and a member, and no more: the tests of capture use it to read frames without a recorder. Takes the
 * channel, whatever the result. */
crashcam_result client_attach(channel *c, bool passive, const char *program, crashcam **out);

/* Works out the frame's masks on the canvas (privacy.c). */
void privacy_cover(crashcam *cam, const sink_picture *picture, bool masks_are_valid, uint64_t present,
                   sink_frame *frame);
bool privacy_masks_are_valid(const crashcam_rect *rects, size_t count);
/* Ends a pause and the standing masks that a process which has gone left behind. */
void privacy_reset(channel *c);

/* ---- The recordings of this process, where a signal handler can find them (registry.c) ---- */

bool registry_add(crashcam *cam);
/* Returns once no signal handler is using `cam`. */
void registry_remove(crashcam *cam);
/* Null unless `cam` is recording in this very process; else a ticket to give back. Async-signal-safe. */
_Atomic uint32_t *registry_borrow(const crashcam *cam);
void registry_give_back(_Atomic uint32_t *ticket);

#endif
