/* Notices a game that has stopped presenting for no good reason. */
#ifndef CRASHCAM_RECORDER_HANG_H
#define CRASHCAM_RECORDER_HANG_H

#include "recorder/idleness.h"
#include "recorder/processes.h"

typedef struct hang_watch {
    idleness idleness;
    int64_t asked_ns; /* when the system was last asked for an excuse */
    uint64_t reported_sign;
    bool reported;
} hang_watch;

/* True once for each hang. Look many times a second. */
bool hang_look(hang_watch *h, const channel *c, const processes *p, int64_t now_ns);
/* Whether to wait no longer for the end of a game with this fault, which is never a hang. */
bool hang_outlasts_fault(const channel *c, const standing_fault *fault, int64_t now_ns);
/* Whether this is how the hang that was last reported came to its end: the game has shown no life since, and
 * neither ended well nor faulted by itself. */
bool hang_is_ended_by(const hang_watch *h, const channel *c, const channel_ending *ending);

#endif
