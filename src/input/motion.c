/* One stream of events for the pointer, one for the wheel, and one for each axis. */
#include "input/motion.h"

#include "os/text.h"

#include <math.h>

/* The steps of an axis each way: few, so that a stick that trembles at rest says nothing. */
enum { AXIS_STEPS = 10 };

static int64_t interval_ns(const motion_stream *s)
{
    return NS_PER_SECOND / (s->latest.kind == CRASHCAM_INPUT_POINTER ? 30 : 10);
}

static void give(motion *m, motion_stream *s, input_output output)
{
    input_give(output, &s->latest);
    s->next_ns = (s->latest.time_ns > s->next_ns ? s->latest.time_ns : s->next_ns) + interval_ns(s);
    s->is_waiting = false;
    m->waiting--;
}

static void give_if_at_rest(motion *m, motion_stream *s, input_output output, int64_t now_ns)
{
    if (s->is_waiting && now_ns >= s->next_ns + interval_ns(s)) {
        give(m, s, output);
    }
}

void motion_take(motion *m, input_output output, const input_event *event)
{
    motion_stream *s =
        &m->streams[event->kind == CRASHCAM_INPUT_POINTER ? 0
                    : event->kind == CRASHCAM_INPUT_WHEEL ? 1
                                                          : 2 + event->pad * INPUT_AXES + event->code];
    give_if_at_rest(m, s, output, event->time_ns);
    input_event next = *event;
    if (event->kind == CRASHCAM_INPUT_PAD_AXIS) {
        next.x = roundf(fminf(fmaxf(event->x, -1), 1) * AXIS_STEPS) / AXIS_STEPS;
        next.y = 0;
    }
    if (event->kind != CRASHCAM_INPUT_WHEEL && next.x == s->latest.x && next.y == s->latest.y) {
        return;
    }
    if (event->kind == CRASHCAM_INPUT_WHEEL && s->is_waiting) {
        next.x += s->latest.x;
        next.y += s->latest.y;
    }
    m->waiting += !s->is_waiting;
    s->latest = next;
    s->is_waiting = true;
    if (event->time_ns >= s->next_ns) {
        give(m, s, output);
    }
}

void motion_advance(motion *m, input_output output, int64_t now_ns)
{
    for (size_t i = 0; m->waiting > 0 && i < COUNT_OF(m->streams); i++) {
        give_if_at_rest(m, &m->streams[i], output, now_ns);
    }
}
