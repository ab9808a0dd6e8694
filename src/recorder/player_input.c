/* Feeds the filter of input. Whatever it may have missed is taken for typing. */
#include "recorder/player_input.h"

#include "channel/input.h"
#include "channel/presents.h"
#include "channel/privacy.h"
#include "input/record.h"

static void append(void *w, const input_event *event)
{
    uint8_t data[INPUT_LARGEST_RECORD];
    writer_append(w, RING_INPUT, &(ring_record){event->time_ns, 0, input_record_write(event, data), data});
}

static void suspect_typing(player_input *p, int64_t time_ns)
{
    filter_take(&p->filter, &(input_event){.time_ns = time_ns, .kind = INPUT_UNSEEN_TYPING});
}

void player_input_open(player_input *p, channel *c, recorder_state *state, writer *w)
{
    p->channel = c;
    p->state = state;
    p->may_be_blind = channel_settings(c)->input || channel_settings(c)->hotkey.code;
    filter_open(&p->filter, (input_output){append, w}, channel_started_ns(c));
    if (channel_open_input(c)) {
        suspect_typing(p, os_now_ns());
    }
}

void player_input_fence(player_input *p)
{
    p->fenced_ns = os_now_ns();
    channel_fence_input(p->channel);
}

static void move_queue(player_input *p, input_queue which, int64_t last_ns, bool hurry)
{
    for (bool found = true; found;) {
        input_event event;
        bool lost;
        found = channel_next_input(p->channel, which, p->fenced_ns, hurry, &event, &lost);
        if (lost && which == INPUT_PRESSES) {
            /* First for the keys that wait, which an event from now would name, and then for those that follow. */
            suspect_typing(p, p->filter.earliest_ns);
            filter_pause(&p->filter, p->fenced_ns);
            suspect_typing(p, p->fenced_ns);
        }
        if (found && event.time_ns > 0 && event.time_ns <= os_now_ns()) {
            bool typed = event.kind == CRASHCAM_INPUT_TYPING || event.kind == INPUT_UNSEEN_TYPING;
            if (event.time_ns <= last_ns) {
                filter_take(&p->filter, &event);
            } else if (typed) {
                suspect_typing(p, last_ns);
            }
        }
    }
}

/* A game that draws has long since looked for events. */
static void say_if_blind(player_input *p, bool is_cut)
{
    const int64_t patience_ns = 10 * NS_PER_SECOND;
    p->may_be_blind =
        !channel_input_source(p->channel, INPUT_OF_HOOK) && !channel_input_source(p->channel, INPUT_OF_GAME);
    if (!p->first_frame_ns && channel_presents(p->channel) > 0) {
        p->first_frame_ns = p->fenced_ns;
    }
    if (p->may_be_blind && p->first_frame_ns && (is_cut || p->fenced_ns - p->first_frame_ns > patience_ns)) {
        p->may_be_blind = false;
        state_note(p->state,
                   "--input and --hotkey see no events in this game: they need a 64-bit game that is linked "
                   "dynamically. Under Wayland, try it with WAYLAND_DISPLAY unset");
    }
}

void player_input_move(player_input *p, int64_t last_ns, bool hurry)
{
    /* An event is stamped a moment before it is pushed, and one that is half written holds up the rest. */
    const int64_t margin_ns = 200 * NS_PER_MS;
    move_queue(p, INPUT_PRESSES, last_ns, hurry);
    move_queue(p, INPUT_MOTION, last_ns, hurry);
    int64_t now_ns = p->fenced_ns < last_ns ? p->fenced_ns : last_ns;
    if (channel_pause_history(p->channel) == PAUSE_NOW) {
        filter_pause(&p->filter, now_ns);
    }
    filter_advance(&p->filter, now_ns - margin_ns);
    if (p->may_be_blind) {
        say_if_blind(p, hurry);
    }
}
