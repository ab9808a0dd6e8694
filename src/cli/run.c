/* `crashcam run`: owns a recording, starts the game with our hooks, and stays until it and its descendants are
 * done. */
#include "channel/run.h"
#include "channel/presents.h"
#include "cli/commands.h"
#include "cli/run_recording.h"

#include <string.h>

enum {
    LOOK_EVERY_MS = 20,
    GRACE_MS = 2000,                 /* for any descendant to show that it is a game */
    STARTING_GAME_MS = 60000,        /* for one that may be, to present */
    RECORDER_PATIENCE_MS = 10000,    /* for a recorder that does not answer */
    LAST_REPORT_PATIENCE_MS = 60000, /* before a game that must go is ended without it */
    TRIGGER_PATIENCE_MS = 3000,      /* for --save-on-log to get through the last lines */
    DELIVERY_PATIENCE_MS = 10000
};

#define OUT_OF_TIME "the game has run for as long as --timeout allows"
#define STUCK "the game has hung"

/* Of a game that a launcher left behind and that died before its first frame; not of a daemon being cleared up. */
static bool is_stragglers_crash(const run *r, os_end end)
{
    return r->quiet_since_ns && (r->presents == 0 || r->game_is_starting) && end.kind == OS_END_FAULT &&
           !os_end_is_imposed(end);
}

/* Waits a moment for the game and its descendants, and passes on to the recorder what only we can see. */
static void tend(run *r, uint32_t timeout_ms)
{
    uint32_t request = 0;
    bool output_is_wanted = r->flags.log && channel_output_is_wanted(r->channel, &request);
    channel_end told;
    for (timeout_ms = output_is_wanted ? 1 : timeout_ms; launch_next(r->launch, timeout_ms, &told.pid, &told.end);
         timeout_ms = 0) {
        channel_push_end(r->channel, &told);
        if (!r->child_ended && told.pid == launch_child(r->launch).pid) {
            r->facts.child = told.end;
            r->child_ended = true;
        } else if (r->facts.straggler.kind == OS_END_UNKNOWN && is_stragglers_crash(r, told.end)) {
            r->facts.straggler = told.end;
        }
    }
    if (output_is_wanted) {
        run_output_answer(&r->output, request);
    }
}

/* `waiting` is set if one has joined whose end has had no report. */
static bool a_game_lives(const run *r, bool *waiting)
{
    bool lives = false;
    *waiting = false;
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        member_identity identity;
        member_state state = channel_read_member(r->channel, member, &identity);
        if (state != MEMBER_FREE && identity.role != MEMBER_CHILD) {
            *waiting = *waiting || state == MEMBER_JOINED || state == MEMBER_EXITING;
            /* A pid from another namespace is some other process's here. */
            bool is_visible = identity.process.realm == channel_owner(r->channel).realm;
            lives = lives || (r->child_ended && is_visible && os_process_alive(identity.process));
        }
    }
    return lives;
}

/* Often at first, to catch a game that ends at once; seldom later, since a look reads every process. */
static void inspect(run *r, int64_t now_ns)
{
    if (r->presents == 0 && now_ns >= r->inspect_ns) {
        launch_inspect(r->launch);
        r->inspect_step_ns += r->inspect_step_ns < NS_PER_SECOND ? 10 * NS_PER_MS : 0;
        r->inspect_ns = now_ns + r->inspect_step_ns;
    }
}

/* Such a game has no frame times, may have no stacks, and on Windows may come out black. */
static void explain_fallback(run *r)
{
    problem why;
    if (r->flags.settings.capture != SETTINGS_CAPTURE_AUTO || channel_window_is_barred(r->channel)) {
        return;
    }
    launch_inspect(r->launch);
    if (launch_explain(r->launch, &why)) {
        problem_set(&why, "the window is read from outside, because %s", why.text);
        channel_write_outside_note(r->channel, OUTSIDE_FALLBACK, why.text);
        cli_say("%s", why.text);
    }
}

/* A launcher that has ended well may have left a game that is still starting. */
static bool may_still_present(run *r, int64_t now_ns)
{
    int64_t quiet_ms = (now_ns - r->quiet_since_ns) / NS_PER_MS;
    bool went_wrong = os_end_status(r->facts.child) != 0 || r->facts.straggler.kind != OS_END_UNKNOWN ||
                      r->status.ending.kind != ENDING_NOT_YET;
    if (went_wrong || launch_interrupted(r->launch) || quiet_ms > STARTING_GAME_MS) {
        return false;
    }
    r->game_is_starting = launch_may_present(r->launch);
    return r->game_is_starting || ((r->presents == 0 || quiet_ms < GRACE_MS) && launch_has_descendants(r->launch));
}

static void explain_no_frames(run *r, char *out, size_t size)
{
    if (r->presents == 0) {
        problem why;
        channel_error error;
        launch_explain(r->launch, &why);
        outside_explain(&r->helpers, &why);
        /* A hook that got in and failed knows better than our guess. */
        problem_set(&why, "no frames seen: %s",
                    channel_read_game_error(r->channel, &error) ? error.text : why.text);
        text_copy_utf8(out, size, why.text, strlen(why.text));
    }
}

/* Of a game that has ended, what is left is waited for only a moment, and is no reason for a timeout. */
static bool declare_timeout(run *r)
{
    if (!run_limits_time_is_up(&r->limits) || (r->quiet_since_ns && r->presents > 0 && !r->game_is_starting)) {
        return false;
    }
    channel_timeout timeout = {.likely_game = launch_likely_game(r->launch)};
    explain_no_frames(r, timeout.no_frames, sizeof timeout.no_frames);
    channel_write_timeout(r->channel, &timeout);
    return true;
}

/* Returns why the game must be ended, or null when it and its descendants are done. */
static const char *follow_processes(run *r)
{
    for (;;) {
        tend(r, r->quiet_since_ns ? 5 * LOOK_EVERY_MS : LOOK_EVERY_MS);
        int64_t now_ns = os_now_ns();
        bool waiting;
        bool ended = run_read_state(r) == CRASHCAM_STATE_ENDED;
        if (run_limits_game_is_stuck(&r->limits, r->channel, &r->status)) {
            return STUCK;
        }
        bool lives = a_game_lives(r, &waiting);
        if (ended && waiting) {
            run_renew(r);
        }
        /* A game in a container of its own cannot be watched, but its frames show that it lives. */
        uint64_t presents = channel_presents(r->channel) + channel_window_frames(r->channel);
        lives = lives || presents != r->presents;
        if (r->presents == 0 && presents > 0) {
            explain_fallback(r);
        }
        r->presents = presents;
        inspect(r, now_ns);
        outside_tend(&r->helpers, now_ns);
        r->quiet_since_ns = !r->child_ended || lives ? 0 : r->quiet_since_ns ? r->quiet_since_ns : now_ns;
        if (r->quiet_since_ns && !may_still_present(r, now_ns)) {
            return NULL;
        }
        if (declare_timeout(r)) {
            return OUT_OF_TIME;
        }
    }
}

/* False if the recording did not come to its end. */
static bool await_report(run *r, int64_t deadline_ns)
{
    int64_t answered_ns = os_now_ns();
    for (uint32_t state; (state = run_read_state(r)) != CRASHCAM_STATE_ENDED && state != CRASHCAM_STATE_FAILED;
         tend(r, 2)) {
        answered_ns = state == CRASHCAM_STATE_STALLED || !r->status.recorder.pid ? answered_ns : os_now_ns();
        if (os_now_ns() - answered_ns > RECORDER_PATIENCE_MS * NS_PER_MS || os_now_ns() > deadline_ns) {
            cli_say("the recorder does not answer; if it dies, `crashcam recover` gets its footage");
            return false;
        }
    }
    return r->status.state == CRASHCAM_STATE_ENDED;
}

static void await_delivery(run *r)
{
    int64_t deadline_ns = os_now_ns() + DELIVERY_PATIENCE_MS * NS_PER_MS;
    bool interrupted = launch_interrupted(r->launch);
    for (; supervisor_recorder_alive(r->supervisor); tend(r, 5)) {
        if (os_now_ns() > deadline_ns || interrupted != launch_interrupted(r->launch)) {
            cli_say("delivery goes on in the background; `crashcam list` shows how it went");
            if (r->flags.settings.on_report[0] && r->status.reports > 0) {
                cli_say("if --on-report %s is still running, its further output and its status are not shown",
                        r->flags.settings.on_report);
            }
            return;
        }
    }
}

static void await_last_lines(run *r)
{
    uint64_t lines = r->output.trigger ? run_output_end(&r->output) : 0;
    int64_t deadline_ns = os_now_ns() + TRIGGER_PATIENCE_MS * NS_PER_MS;
    while (!log_trigger_has_done(r->output.trigger, lines) && os_now_ns() < deadline_ns) {
        tend(r, 2);
    }
}

/* The recording ends first, so the game's death makes no other report. */
static int end_game(run *r, const char *reason)
{
    r->is_finishing = true;
    await_report(r, os_now_ns() + LAST_REPORT_PATIENCE_MS * NS_PER_MS);
    int status = run_limits_end_game(r->launch, reason);
    await_delivery(r);
    return status;
}

static void finish(run *r)
{
    channel_finish finished = {0};
    r->is_finishing = true;
    await_last_lines(r);
    explain_no_frames(r, finished.no_frames, sizeof finished.no_frames);
    /* A game that was started again, and died during the last cut, has a report of its own to come. */
    bool waiting = true;
    for (int turn = 0; waiting && turn < CHANNEL_MEMBERS; turn++) {
        r->facts.renewed = r->facts.renewed || turn > 0;
        run_verdict verdict = ending_of_run(&r->facts);
        finished.end = verdict.end;
        finished.is_stragglers = verdict.witness == WITNESS_STRAGGLER;
        channel_write_finish(r->channel, &finished);
        if (turn > 0) {
            run_renew(r);
        }
        if (!await_report(r, INT64_MAX)) {
            return;
        }
        a_game_lives(r, &waiting);
        waiting = waiting && r->status.ending.pid != 0;
    }
    await_delivery(r);
    if (finished.no_frames[0] && r->status.ending.kind <= ENDING_CLEAN) {
        channel_say(r->channel, CRASHCAM_LOG_WARNING, NULL, finished.no_frames);
    }
}

static void on_output(void *user, int stream, const char *data, size_t size)
{
    run_output_take(&((run *)user)->output, stream, data, size);
}

static int run_recorded(run *r, char **arguments, problem *why)
{
    if (!run_start_recording(r, why)) {
        return LAUNCH_FAILED;
    }
    launch_request request = {.arguments = arguments,
                              .memory = channel_memory(r->channel),
                              .masked = r->flags.settings.mask_count > 0,
                              .watches_input = r->flags.settings.input || r->flags.settings.hotkey.code,
                              .tags_sound = r->flags.settings.sound,
                              .on_sandbox = run_move_for_sandbox,
                              .on_output = r->flags.log ? on_output : NULL,
                              .user = r};
    outside_begin(&r->helpers, r->channel);
    int status = launch_start(&request, &r->launch, why);
    if (status != 0) {
        supervisor_stop(r->supervisor);
        return status;
    }
    /* So that the recorder can still see the child end if we are killed. */
    channel_join(r->channel, &(member_identity){.process = launch_child(r->launch), .role = MEMBER_CHILD});
    r->limits = run_limits_begin(r->flags.timeout_ms);
    const char *reason_to_end = follow_processes(r);
    if (reason_to_end) {
        status = end_game(r, reason_to_end);
    } else {
        finish(r);
        r->facts.game = r->status.game_end;
        status = ending_of_run(&r->facts).status;
    }
    launch_close(r->launch);
    why->text[0] = '\0';
    return status;
}

static int run_unrecorded(char **arguments, uint32_t timeout_ms, problem *why)
{
    launched_game *launch;
    int status = launch_start(&(launch_request){.arguments = arguments}, &launch, why);
    if (status != 0) {
        return status;
    }
    run_limits limits = run_limits_begin(timeout_ms);
    channel_end told = {0};
    bool ended = false;
    while (!ended && !run_limits_time_is_up(&limits)) {
        ended = launch_next(launch, timeout_ms ? LOOK_EVERY_MS : 1000, &told.pid, &told.end) &&
                told.pid == launch_child(launch).pid;
    }
    status = ended ? os_end_status(told.end) : run_limits_end_game(launch, OUT_OF_TIME);
    launch_close(launch);
    return status;
}

int command_run(int count, char **arguments)
{
    static run r;
    flags_result read = run_flags_read(&r.flags, count, arguments);
    if (read != FLAGS_READ) {
        return read == FLAGS_HELPED ? 0 : LAUNCH_FAILED;
    }
    problem why = {""};
    int status = settings_switched_off() ? run_unrecorded(arguments, r.flags.timeout_ms, &why)
                                         : run_recorded(&r, arguments, &why);
    log_trigger_destroy(r.output.trigger);
    supervisor_destroy(r.supervisor);
    channel_close(r.channel);
    os_monitor_destroy(r.output.monitor);
    if (why.text[0]) {
        cli_say("%s", why.text);
    }
    return status;
}
