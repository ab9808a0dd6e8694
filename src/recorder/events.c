/* Moves marks, lines of output and the times of presents from the channel to the ring. */
#include "recorder/events.h"

#include "channel/presents.h"

events events_open(channel *c, writer *w)
{
    return (events){.channel = c,
                    .writer = w,
                    .earliest_ns = channel_started_ns(c),
                    .flows = {[MARKS_OF_GAME] = {.lane = RING_MARKS}, [MARKS_OF_OUTPUT] = {.lane = RING_LOG}},
                    .presents_read = channel_presents_stored(c)};
}

void events_discard(events *e, int64_t before_ns)
{
    e->earliest_ns = before_ns;
    for (size_t i = 0; i < COUNT_OF(e->flows); i++) {
        e->flows[i].appended = 0;
    }
}

static void move_marks(events *e, mark_source source, int64_t now_ns, bool everything)
{
    const int64_t price_ns = NS_PER_SECOND / EVENTS_MARKS_PER_SECOND;
    mark_flow *flow = &e->flows[source];
    if (flow->paid_until_ns < now_ns - CHANNEL_MARKS * price_ns) {
        flow->paid_until_ns = now_ns - CHANNEL_MARKS * price_ns;
    }
    channel_mark mark;
    size_t size;
    for (int count = 0; count < CHANNEL_MARKS && (everything || flow->paid_until_ns < now_ns) &&
                        channel_next_mark(e->channel, source, now_ns, everything, &mark, &size);
         count++) {
        flow->paid_until_ns += price_ns;
        if (size > 0 && mark.time_ns >= e->earliest_ns && mark.time_ns <= os_now_ns()) {
            writer_append(e->writer, flow->lane,
                          &(ring_record){mark.time_ns, flow->appended++, (uint32_t)size, mark.text});
        }
    }
}

static void move_presents(events *e)
{
    uint64_t newest = channel_presents(e->channel);
    int64_t now_ns = os_now_ns();
    /* The margin keeps clear of the places that the game is about to write. */
    if (newest - e->presents_read > CHANNEL_PRESENTS - 256) {
        e->presents_read = newest - (CHANNEL_PRESENTS - 256);
    }
    uint8_t times[8 * EVENTS_PRESENTS_PER_RECORD];
    uint32_t size = 0;
    while (e->presents_read != newest) {
        int64_t time_ns = channel_present_ns(e->channel, ++e->presents_read);
        if (time_ns > e->last_present_ns && time_ns >= e->earliest_ns && time_ns <= now_ns) {
            e->last_present_ns = time_ns;
            for (int shift = 0; shift < 64; shift += 8) {
                times[size++] = (uint8_t)((uint64_t)time_ns >> shift);
            }
        }
        if (size == sizeof times || (size > 0 && e->presents_read == newest)) {
            writer_append(e->writer, RING_PRESENTS, &(ring_record){e->last_present_ns, 0, size, times});
            size = 0;
        }
    }
    channel_set_presents_stored(e->channel, e->presents_read);
}

void events_move(events *e, int64_t now_ns, bool everything)
{
    move_marks(e, MARKS_OF_GAME, now_ns, everything);
    move_marks(e, MARKS_OF_OUTPUT, now_ns, everything);
    bool many = channel_presents(e->channel) - e->presents_read >= EVENTS_PRESENTS_PER_RECORD;
    if (everything || many || now_ns - e->presents_moved_ns > 250 * NS_PER_MS) {
        move_presents(e);
        e->presents_moved_ns = now_ns;
    }
}
