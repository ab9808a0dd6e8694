/* What happened beside the footage, gathered from a ring: marks, log lines, input and the time of each present. */
#ifndef CRASHCAM_REPORT_TIMELINE_H
#define CRASHCAM_REPORT_TIMELINE_H

#include "input/event.h"
#include "ring/ring.h"

/* Of marks, of log lines and of input, each, so that a chatty log pushes no mark out. */
#define TIMELINE_MAX_MARKS 2000
/* Ten minutes at 240 frames a second. */
#define TIMELINE_MAX_PRESENTS 150000
/* Ten minutes of a moving pointer, and as many other events. */
#define TIMELINE_MAX_INPUT 36000

typedef struct timeline_mark {
    int64_t time_ns;
    uint64_t serial; /* its place in the ring, which orders marks of the same time */
    char category[CRASHCAM_MAX_MARK_CATEGORY + 1];
    char text[CRASHCAM_MAX_MARK_TEXT + 1];
} timeline_mark;

/* The lists are oldest first. Times are in 0..cut_ns. */
typedef struct timeline {
    timeline_mark *marks;
    size_t mark_count;
    uint64_t marks_left_out;
    int64_t *presents_ns;
    size_t present_count;
    input_event *input;
    size_t input_count;
} timeline;

typedef struct timeline_span {
    int64_t earliest_ns, cut_ns;
    /* Nothing comes after the cut, so a later mark was only late in arriving, as a dying game's last words are. */
    bool is_final;
} timeline_span;

/* Keeps the newest of each. On failure there is nothing to free. */
bool timeline_read(ring *r, const timeline_span *span, timeline *out, problem *why);
/* Keeps the newest quarter of the marks, and counts the rest; the list of input goes. False if that cannot help.
 */
bool timeline_thin(timeline *t);
void timeline_free(timeline *t);

#endif
