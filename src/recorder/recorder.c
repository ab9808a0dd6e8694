/* The recorder's main thread. It only watches, and hands every slow thing to another thread, so that it notices a
 * death, a hang or a stalled encoder whatever the disk and the network are doing. */
#include "recorder/recorder.h"

#include "recorder/cutter.h"
#include "recorder/encoder_watchdog.h"
#include "recorder/hang.h"

enum { LOOK_EVERY_MS = 20 };

typedef struct recorder {
    channel *channel;
    recorder_state *state;
    writer *writer;
    processes *processes;
    intake *intake;
    background *background;
    cutter *cutter;
    hang_watch hang;
    uint32_t saves_asked;
    bool had_a_forerunner;
} recorder;

static int64_t show_life(recorder *r)
{
    int64_t now_ns = os_now_ns();
    r->channel->shared->recorder_beat_ns = (uint64_t)now_ns;
    watchdog_watch(now_ns);
    return now_ns;
}

static bool start_threads(recorder *r)
{
    channel *c = r->channel;
    channel_status *status = state_edit(r->state);
    r->saves_asked = status->saves_done;
    status->state = CRASHCAM_STATE_STARTING;
    r->had_a_forerunner = atomic_exchange(&c->shared->recorder_beat_ns, (uint64_t)os_now_ns()) != 0;
    state_publish(r->state);
    sealed_store(&c->shared->supervision, 0);
    watchdog_start(c, r->state, r->writer);
    return (r->processes = processes_open(c, r->state)) && (r->intake = intake_start(c, r->state, r->writer)) &&
           (r->background = background_start(c, r->state)) &&
           (r->cutter = cutter_start(c, r->state, r->writer, r->intake, r->background));
}

static void pass_saves_on(recorder *r)
{
    uint32_t ticket = sealed_load(&r->channel->shared->saves, r->saves_asked);
    if (ticket != r->saves_asked) {
        r->saves_asked = ticket;
        cutter_save(r->cutter, ticket, os_now_ns());
    }
}

static channel_ending watch_until_the_end(recorder *r)
{
    channel_ending ending = state_status(r->state).ending;
    for (;; processes_wait(r->processes, LOOK_EVERY_MS)) {
        int64_t now_ns = show_life(r);
        channel_ending seen = processes_look(r->processes, now_ns);
        /* After the look, so that a save just before the end is not missed. */
        pass_saves_on(r);
        ending = ending.kind == ENDING_NOT_YET ? seen : ending;
        if (ending.kind != ENDING_NOT_YET) {
            return ending;
        }
        if (state_refresh(r->state, now_ns)) {
            writer_renew_header(r->writer);
        }
        if (hang_look(&r->hang, r->channel, r->processes, now_ns)) {
            cutter_hang(r->cutter, now_ns);
        }
    }
}

static void end_recording(recorder *r, const channel_ending *ending)
{
    channel_status *status = state_edit(r->state);
    status->ending = *ending;
    if (!id_is_valid(status->next_id)) {
        id_make(status->next_id);
    }
    state_publish(r->state);
    intake_close_at(r->intake, os_now_ns());
    processes_mark_reported(r->processes, ending->pid);
    cutter_end(r->cutter, ending);
    for (; !cutter_has_ended(r->cutter); os_sleep_ms(1)) {
        show_life(r);
    }
    for (intake_end(r->intake); !intake_has_ended(r->intake); os_sleep_ms(1)) {
        show_life(r);
    }
    watchdog_end();
    intake_destroy(r->intake);
    writer_end(r->writer, cutter_destroy(r->cutter));
    /* A report that an earlier recorder of ours left half made can be swept only now that the ring has gone. */
    const settings *s = &r->channel->origin.settings;
    if (r->had_a_forerunner) {
        report_prune(s->directory, s->keep_reports);
    }

    if (!s->launched) {
        sealed_store(&r->channel->shared->off, 1);
    }
    state_edit(r->state)->state = CRASHCAM_STATE_ENDED;
    state_publish(r->state);
}

bool recorder_run(const char *channel_name, problem *why)
{
    static recorder r;
    r.channel = channel_open(channel_name, why);
    if (!r.channel) {
        return false;
    }
    r.state = state_create(r.channel);
    if (r.state && state_status(r.state).state == CRASHCAM_STATE_ENDED) {
        return problem_set(why, "that recording has ended");
    }
    r.writer = r.state ? writer_start(r.state, &r.channel->origin.settings) : NULL;
    if (!r.writer || !start_threads(&r)) {
        return problem_set(why, "that recording has a recorder already, or memory is short");
    }
    channel_ending ending = watch_until_the_end(&r);
    end_recording(&r, &ending);
    processes_close(r.processes);
    background_finish(r.background);
    state_destroy(r.state);
    channel_close(r.channel);
    return true;
}
