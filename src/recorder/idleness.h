/* Measures how long something has shown no sign of life, counting only time in which we were running ourselves:
 * after the machine has slept, or we have been frozen with it, nothing has hung. */
#ifndef CRASHCAM_RECORDER_IDLENESS_H
#define CRASHCAM_RECORDER_IDLENESS_H

#include "os/os.h"

typedef struct idleness {
    uint64_t sign;
    int64_t looked_ns, idle_ns;
} idleness;

/* `sign` is anything that changes while the thing is alive. Look many times a second. Returns the idle time. */
static inline int64_t idleness_look(idleness *i, uint64_t sign, int64_t now_ns)
{
    /* Longer than a look that waited for a window system's answer. */
    const int64_t longest_step_ns = 750 * NS_PER_MS;
    int64_t step_ns = now_ns - i->looked_ns;
    i->idle_ns = sign != i->sign || step_ns > longest_step_ns ? 0 : i->idle_ns + step_ns;
    i->sign = sign;
    i->looked_ns = now_ns;
    return i->idle_ns;
}

#endif
