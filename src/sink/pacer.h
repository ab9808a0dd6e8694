/* Chooses which of a game's frames to capture, so that any faster game gives the clip's frame rate. */
#ifndef CRASHCAM_SINK_PACER_H
#define CRASHCAM_SINK_PACER_H

#include <stdbool.h>
#include <stdint.h>

typedef struct pacer {
    int64_t interval_ns;
    int64_t deadline_ns;
} pacer;

static inline bool pacer_frame_due(const pacer *p, int64_t now_ns)
{
    /* A 60 fps game presents right at the deadline. Without some grace, jitter would pick frames unevenly. */
    return now_ns >= p->deadline_ns - p->interval_ns / 4;
}

static inline void pacer_step(pacer *p, int64_t now_ns)
{
    /* Step from the last deadline, or a 45 fps game would be captured at 22.5; but make up for no stall. */
    bool stalled = now_ns - p->deadline_ns >= p->interval_ns;
    p->deadline_ns = (stalled ? now_ns : p->deadline_ns) + p->interval_ns;
}

#endif
