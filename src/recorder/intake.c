/* The thread that empties the channel and encodes. */
#include "recorder/intake.h"

#include "channel/frames.h"
#include "channel/outside.h"
#include "channel/privacy.h"
#include "channel/sound.h"
#include "recorder/events.h"
#include "recorder/footage.h"
#include "recorder/player_input.h"

#include <stdlib.h>

/* A frame or a discard wakes this thread; sound and marks wait this long at most. */
enum { LOOK_EVERY_MS = 40 };

struct intake {
    channel *channel;
    recorder_state *state;
    writer *writer;
    os_thread *thread;
    footage *footage;
    events events;
    player_input input;
    int64_t discarded_ns;
    bool window_is_wiped;
    _Atomic int64_t last_ns;
    _Atomic bool ending, ended;

    os_monitor *monitor; /* guards the rest */
    bool asked, drain;
    int64_t until_ns;
};

/* What was read from outside may have been a login window, or a picture whose masks only the game knows. */
static void wipe_barred_window(intake *in)
{
    if (!in->window_is_wiped && channel_window_frames(in->channel) && channel_window_is_barred(in->channel)) {
        in->window_is_wiped = true;
        footage_forget_pictures(in->footage);
        filter_discard(&in->input.filter, os_now_ns());
        writer_wipe_window(in->writer);
    }
}

/* Before every frame, so that no frame from after a discard is queued ahead of its wipe. */
static void obey_discard(intake *in)
{
    int64_t discarded_ns = state_discarded_ns(in->state);
    if (discarded_ns > in->discarded_ns) {
        in->discarded_ns = discarded_ns;
        events_discard(&in->events, discarded_ns);
        filter_discard(&in->input.filter, discarded_ns);
        footage_discard(in->footage, discarded_ns);
        writer_wipe(in->writer, discarded_ns);
    }
    wipe_barred_window(in);
}

static bool take_frame(intake *in, int64_t until_ns)
{
    obey_discard(in);
    return footage_take_frame(in->footage, until_ns < in->last_ns ? until_ns : in->last_ns);
}

/* Takes only what was there before the look for a discard, so that nothing later than one precedes its wipe. */
static void take_the_rest(intake *in, bool everything)
{
    channel_fence_sound(in->channel);
    channel_fence_marks(in->channel);
    player_input_fence(&in->input);
    obey_discard(in);
    footage_take_sound(in->footage, everything);
    events_move(&in->events, os_now_ns(), everything);
    player_input_move(&in->input, in->last_ns, everything);
}

static void catch_up_if_asked(intake *in)
{
    os_monitor_enter(in->monitor);
    bool asked = in->asked;
    bool drain = in->drain;
    int64_t until_ns = in->until_ns;
    os_monitor_leave(in->monitor);
    if (!asked) {
        return;
    }
    for (int count = 0; count < 2 * CHANNEL_MOST_SLOTS && take_frame(in, until_ns); count++) {
    }
    take_the_rest(in, true);
    filter_cut(&in->input.filter, until_ns, in->last_ns != INT64_MAX);
    if (drain) {
        footage_drain(in->footage);
    }
    os_monitor_enter(in->monitor);
    in->asked = false;
    os_monitor_wake_all(in->monitor);
    os_monitor_leave(in->monitor);
}

static void run_intake(void *argument)
{
    intake *in = argument;
    channel *c = in->channel;
    in->footage = footage_open(c, in->state, in->writer);
    if (!in->footage) {
        abort();
    }
    if (in->discarded_ns) {
        events_discard(&in->events, in->discarded_ns);
        filter_discard(&in->input.filter, in->discarded_ns);
        footage_discard(in->footage, in->discarded_ns);
    }
    while (!in->ending) {
        uint32_t wakes = channel_wake_count(c);
        bool took = take_frame(in, os_now_ns());
        take_the_rest(in, false);
        catch_up_if_asked(in);
        if (!took && !in->ending) {
            channel_wait(c, wakes, LOOK_EVERY_MS);
        }
    }
    footage_close(in->footage);
    in->ended = true;
}

intake *intake_start(channel *c, recorder_state *state, writer *w)
{
    intake *in = calloc(1, sizeof *in);
    if (!in) {
        return NULL;
    }
    in->channel = c;
    in->last_ns = INT64_MAX;
    in->state = state;
    in->writer = w;
    in->events = events_open(c, w);
    player_input_open(&in->input, c, state, w);
    /* The recorder before this one may have wiped for a discard already, and recorded more since. */
    in->discarded_ns = channel_wiped_ns(c);
    in->window_is_wiped = channel_window_is_wiped(c);
    in->monitor = os_monitor_create();
    if (!in->monitor || !(in->thread = os_thread_start("crashcam-encode", run_intake, in))) {
        intake_destroy(in);
        return NULL;
    }
    return in;
}

void intake_close_at(intake *in, int64_t time_ns)
{
    in->last_ns = time_ns;
}

void intake_end(intake *in)
{
    in->ending = true;
    channel_wake(in->channel);
}

bool intake_has_ended(const intake *in)
{
    return in->ended;
}

void intake_destroy(intake *in)
{
    os_thread_join(in->thread);
    os_monitor_destroy(in->monitor);
    free(in);
}

void intake_catch_up(intake *in, int64_t until_ns, bool drain)
{
    os_monitor_enter(in->monitor);
    in->asked = true;
    in->drain = drain;
    in->until_ns = until_ns;
    channel_wake(in->channel);
    while (in->asked) {
        os_monitor_wait(in->monitor, 1000);
    }
    os_monitor_leave(in->monitor);
    writer_flush(in->writer);
}
