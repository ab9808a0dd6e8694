/* The recorder's main thread. It only watches, and hands every slow thing to another thread, so that it notices a
 * death, a hang or a stalled encoder whatever the disk and the network are doing. */
#include "recorder/recorder.h"

#include "recorder/blame.h"
#include "recorder/cutter.h"
#include "recorder/hang.h"

enum { LOOK_EVERY_MS = 20 };

typedef struct recorder {
    channel *channel;
    ledger *ledger;
    writer *writer;
    family *family;
    intake *intake;
    errands *errands;
    cutter *cutter;
    hang_watch hang;
    uint32_t saves_asked;
    bool had_a_forerunner;
} recorder;

static int64_t show_life(recorder *r)
{
    int64_t now_ns = os_now_ns();
    r->channel->shared->recorder_beat_ns = (uint64_t)now_ns;
    blame_watch(now_ns);
    return now_ns;
}

static bool start_threads(recorder *r)
{
    channel *c = r->channel;
    channel_status *status = ledger_edit(r->ledger);
    r->saves_asked = status->saves_done;
    status->state = CRASHCAM_STATE_STARTING;
    r->had_a_forerunner = atomic_exchange(&c->shared->recorder_beat_ns, (uint64_t)os_now_ns()) != 0;
    ledger_publish(r->ledger);
    sealed_store(&c->shared->supervision, 0);
    blame_start(c, r->ledger, r->writer);
    return (r->family = family_open(c, r->ledger)) && (r->intake = intake_start(c, r->ledger, r->writer)) &&
           (r->errands = errands_start(c, r->ledger)) &&
           (r->cutter = cutter_start(c, r->ledger, r->writer, r->intake, r->errands));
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
    channel_ending ending = ledger_status(r->ledger).ending;
    for (;; family_wait(r->family, LOOK_EVERY_MS)) {
        int64_t now_ns = show_life(r);
        channel_ending seen = family_look(r->family, now_ns);
        /* After the look, so that a save just before the end is not missed. */
        pass_saves_on(r);
        ending = ending.kind == ENDING_NOT_YET ? seen : ending;
        if (ending.kind != ENDING_NOT_YET) {
            return ending;
        }
        if (ledger_refresh(r->ledger, now_ns)) {
            writer_renew_header(r->writer);
        }
        if (hang_look(&r->hang, r->channel, r->family, now_ns)) {
            cutter_hang(r->cutter, now_ns);
        }
    }
}

static void end_recording(recorder *r, const channel_ending *ending)
{
    channel_status *status = ledger_edit(r->ledger);
    status->ending = *ending;
    if (!settings_is_id(status->next_id)) {
        settings_new_id(status->next_id);
    }
    ledger_publish(r->ledger);
    intake_close_at(r->intake, os_now_ns());
    family_mark_reported(r->family, ending->pid);
    cutter_end(r->cutter, ending);
    for (; !cutter_has_ended(r->cutter); os_sleep_ms(1)) {
        show_life(r);
    }
    for (intake_end(r->intake); !intake_has_ended(r->intake); os_sleep_ms(1)) {
        show_life(r);
    }
    blame_end();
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
    ledger_edit(r->ledger)->state = CRASHCAM_STATE_ENDED;
    ledger_publish(r->ledger);
}

bool recorder_run(const char *channel_name, problem *why)
{
    static recorder r;
    r.channel = channel_open(channel_name, why);
    if (!r.channel) {
        return false;
    }
    r.ledger = ledger_create(r.channel);
    if (r.ledger && ledger_status(r.ledger).state == CRASHCAM_STATE_ENDED) {
        return problem_set(why, "that recording has ended");
    }
    r.writer = r.ledger ? writer_start(r.ledger, &r.channel->origin.settings) : NULL;
    if (!r.writer || !start_threads(&r)) {
        return problem_set(why, "that recording has a recorder already, or memory is short");
    }
    channel_ending ending = watch_until_the_end(&r);
    end_recording(&r, &ending);
    family_close(r.family);
    errands_finish(r.errands);
    ledger_destroy(r.ledger);
    channel_close(r.channel);
    return true;
}
