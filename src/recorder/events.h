/* Moves marks, lines of output and the times of presents from the channel to the ring. One thread. */
#ifndef CRASHCAM_RECORDER_EVENTS_H
#define CRASHCAM_RECORDER_EVENTS_H

#include "channel/marks.h"
#include "recorder/writer.h"

/* Of marks, and again of lines. What a flood leaves in the channel is overwritten there, oldest first. */
enum { EVENTS_MARKS_PER_SECOND = 1000, EVENTS_PRESENTS_PER_RECORD = 512 };

typedef struct mark_flow {
    ring_lane lane;
    uint32_t appended;     /* a record's flags, from which a report can tell how many a wrap has overwritten */
    int64_t paid_until_ns; /* each mark moves it on by its share of a second */
} mark_flow;

typedef struct events {
    channel *channel;
    writer *writer;
    int64_t earliest_ns; /* anything older has been discarded */
    mark_flow flows[MARK_SOURCES];
    uint64_t presents_read;
    int64_t last_present_ns, presents_moved_ns;
} events;

events events_open(channel *c, writer *w);
/* For a wipe of the ring. */
void events_discard(events *e, int64_t before_ns);
/* With `everything`, for a cut, nothing is left waiting. */
void events_move(events *e, int64_t now_ns, bool everything);

#endif
