/* The recorder's main thread. It only watches, and hands every slow thing to another thread, so that it notices a
 * death, a hang or a stalled encoder whatever the disk and the network are doing. */
#include "recorder/recorder.h"

#include "channel/requests.h"
#include "channel/run.h"
#include "recorder/cutter.h"
#include "recorder/dumps.h"
#include "recorder/encoder_watchdog.h"
#include "recorder/hang.h"
#include "store/privacy_file.h"

enum { LOOK_EVERY_MS = 20 };

typedef struct recorder {
    channel *channel;
    recorder_state *state;
    writer *writer;
    fault_watch *faults;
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
    channel_recorder_beats(r->channel, now_ns);
    watchdog_watch(now_ns);
    return now_ns;
}

static bool start_threads(recorder *r)
{
    channel *c = r->channel;
    r->saves_asked = state_status(r->state).saves_done;
    r->had_a_forerunner = channel_recorder_arrives(c);
    state_set_phase(r->state, CRASHCAM_STATE_STARTING);
    channel_recorder_is_up(c);
    watchdog_start(c, r->state, r->writer);
    return (r->faults = fault_watch_open(c)) && (r->processes = processes_open(c, r->state, r->faults)) &&
           (r->intake = intake_start(c, r->state, r->writer)) && (r->background = background_start(c, r->state)) &&
           (r->cutter = cutter_start(c, r->state, r->writer, r->intake, r->background));
}

static void pass_saves_on(recorder *r)
{
    uint32_t ticket = channel_saves_asked(r->channel, r->saves_asked);
    if (ticket != r->saves_asked) {
        r->saves_asked = ticket;
        cutter_save(r->cutter, ticket, os_now_ns());
    }
}

static stack_dump *dump_stuck_game(recorder *r)
{
    followed_window followed;
    os_process process = {0};
    channel_timeout timeout;
    if (!processes_presenter(r->processes, &followed, &process) && channel_read_timeout(r->channel, &timeout)) {
        process = timeout.likely_game;
    }
    return dumps_take_or_explain(r->channel, process, NULL);
}

/* Of a game that lives. Gives an ending if that is stuck in a fault, or if `crashcam run` is to end it. */
static channel_ending look_for_stall(recorder *r, int64_t now_ns)
{
    uint32_t pid = 0;
    standing_fault fault = processes_standing_fault(r->processes, &pid);
    /* What is drawn behind a crash dialog must not push the footage of the fault out of the ring. */
    intake_close_at(r->intake, fault.is_certain ? fault.time_ns : INT64_MAX);
    channel_timeout timeout;
    bool time_is_up = channel_read_timeout(r->channel, &timeout);
    if (hang_outlasts_fault(r->channel, &fault, now_ns) || (time_is_up && fault.is_certain)) {
        return (channel_ending){.time_ns = fault.time_ns, .kind = ENDING_CRASH, .pid = pid};
    }
    if (time_is_up) {
        state_explain_no_video(r->state, timeout.no_frames, false);
        return (channel_ending){.time_ns = now_ns, .kind = ENDING_TIMEOUT};
    }
    if (hang_look(&r->hang, r->channel, r->processes, now_ns)) {
        if (channel_settings(r->channel)->kill_on_hang) {
            return (channel_ending){.time_ns = now_ns, .kind = ENDING_HANG};
        }
        cutter_hang(r->cutter, now_ns, dump_stuck_game(r));
    }
    return (channel_ending){0};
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
        ending = ending.kind == ENDING_NOT_YET ? look_for_stall(r, now_ns) : ending;
        if (ending.kind != ENDING_NOT_YET) {
            return ending;
        }
        if (state_refresh(r->state, now_ns)) {
            writer_renew_header(r->writer);
        }
    }
}

static void end_recording(recorder *r, const channel_ending *ending)
{
    state_set_ending(r->state, ending);
    intake_close_at(r->intake, os_now_ns());
    cause found = cause_of(r->channel, r->faults, ending);
    if (ending->kind == ENDING_TIMEOUT || ending->kind == ENDING_HANG) {
        found.dump = dump_stuck_game(r);
    }
    processes_mark_reported(r->processes, ending->pid);
    if (ending->kind != ENDING_CLEAN) {
        /* The game's last line may ask for a report of its own. */
        show_life(r);
        channel_await_output(r->channel, CHANNEL_OUTPUT_PATIENCE_MS);
        pass_saves_on(r);
    }
    cutter_end(r->cutter, &found, !found.faulted.pid && hang_is_ended_by(&r->hang, r->channel, ending));
    for (; !cutter_has_ended(r->cutter); os_sleep_ms(1)) {
        show_life(r);
    }
    stack_dump_free(found.dump);
    fault_watch_forget(r->faults, found.faulted);
    for (intake_end(r->intake); !intake_has_ended(r->intake); os_sleep_ms(1)) {
        show_life(r);
    }
    watchdog_end();
    intake_destroy(r->intake);
    bool ring_may_go = cutter_destroy(r->cutter);
    const settings *s = channel_settings(r->channel);
    writer_end(r->writer, ring_may_go);
    /* Under `run` the file also serves the recording that may follow, and so is the owner's to remove. */
    if (ring_may_go && !(s->launched && os_process_alive(channel_owner(r->channel)))) {
        privacy_file_remove(s->directory, s->id);
    }
    /* A report that an earlier recorder of ours left half made can be swept only now that the ring has gone. */
    if (r->had_a_forerunner) {
        report_prune(s->directory, s->keep_reports);
    }

    if (!s->launched) {
        channel_turn_off(r->channel);
    }
    state_set_phase(r->state, CRASHCAM_STATE_ENDED);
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
    r.writer = r.state ? writer_start(r.channel, r.state) : NULL;
    if (!r.writer || !start_threads(&r)) {
        return problem_set(why, "that recording has a recorder already, or memory is short");
    }
    channel_ending ending = watch_until_the_end(&r);
    end_recording(&r, &ending);
    processes_close(r.processes);
    fault_watch_close(r.faults);
    background_finish(r.background);
    state_destroy(r.state);
    channel_close(r.channel);
    return true;
}
