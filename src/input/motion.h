/* Thins the pointer, the wheel and the axes of pads to a few events a second, and keeps where each came to rest.
 */
#ifndef CRASHCAM_INPUT_MOTION_H
#define CRASHCAM_INPUT_MOTION_H

#include "input/event.h"
#include "os/os.h"

/* Where events go. */
typedef struct input_output {
    void (*give)(void *user, const input_event *event);
    void *user;
} input_output;

static inline void input_give(input_output output, const input_event *event)
{
    output.give(output.user, event);
}

typedef struct motion_stream {
    input_event latest;
    bool is_waiting;
    int64_t next_ns; /* nothing more is given out before this */
} motion_stream;

/* It starts zeroed. */
typedef struct motion {
    motion_stream streams[2 + CRASHCAM_MAX_PADS * INPUT_AXES];
    size_t waiting;
} motion;

void motion_take(motion *m, input_output output, const input_event *event);
void motion_advance(motion *m, input_output output, int64_t now_ns);

#endif
