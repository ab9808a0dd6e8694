/* The thread that cuts. */
#include "recorder/cutter.h"

#include "channel/outside.h"
#include "channel/presents.h"
#include "channel/privacy.h"
#include "channel/requests.h"
#include "channel/run.h"
#include "recorder/dumps.h"
#include "recorder/encoder_watchdog.h"
#include "report/amend.h"
#include "store/snapshot.h"

#include <stdlib.h>

enum { LOOK_EVERY_MS = 50 };

/* Only on Windows is an exit ever a crash with no fault: the process said no goodbye, so it was terminated. This
 * is the code that Task Manager and taskkill give it. Any other may be an abort's. */
enum { TASK_MANAGERS_CODE = 1 };

typedef struct orders {
    uint32_t saves_asked;
    int64_t save_ns[CHANNEL_ANSWERS]; /* by ticket */
    int64_t hang_ns;                  /* 0: none */
    stack_dump *hang_dump;
    cause last;
    bool ends_the_hang;
} orders;

struct cutter {
    channel *channel;
    const settings *settings;
    recorder_state *state;
    writer *writer;
    intake *intake;
    background *background;
    os_thread *thread;
    _Atomic bool ended;

    recording rec;
    channel_tag kept_tags[CRASHCAM_MAX_TAGS];
    channel_words words;
    report_outcome outcome;
    report_outcome hang; /* of the last hang; its folder is empty if there is none */
    uint32_t saves_done;
    int64_t snapshot_ns, snapshot_discarded_ns;
    uint64_t snapshot_frames;
    bool ring_is_needed, window_snapshot_is_gone;

    os_monitor *monitor; /* guards the rest */
    orders orders;
    bool news;
};

static void explain_silence(cutter *k)
{
    if (channel_window_frames(k->channel) && !channel_window_is_barred(k->channel)) {
        return;
    }
    const char *reason =
        channel_presents(k->channel) == 0 ? "no frames were seen: the game had not presented one yet"
        : k->rec.discarded_ns             ? RECORDING_ALL_DISCARDED
        : channel_read_counts(k->channel).captured_frames == 0 && channel_pause_history(k->channel) != PAUSE_NEVER
            ? "recording was paused"
            : "";
    if (!k->rec.no_video[0]) {
        text_copy(k->rec.no_video, sizeof k->rec.no_video, reason);
    }
}

/* `tags_were_kept`: `kept_tags` has those of the call that asked for it. */
static channel_answer make_report(cutter *k, report_request *request, bool tags_were_kept)
{
    channel_answer answer = {.result = CRASHCAM_ERROR_REPORT};
    problem why;
    channel_await_output(k->channel, CHANNEL_OUTPUT_PATIENCE_MS);
    intake_catch_up(k->intake, request->cut_ns, true);
    uint8_t *canvas = canvas_copy(state_canvas(k->state), &request->canvas_ns);
    request->canvas = canvas;
    state_copy(k->state, &k->rec);
    if (tags_were_kept) {
        state_use_tags(&k->rec, k->kept_tags);
    }
    explain_silence(k);
    request->lock = k->settings->on_report[0];
    bool made = (request->id[0] || id_make(request->id) || problem_set_os(&why, "cannot get random bytes")) &&
                report_make(writer_lend_ring(k->writer), &k->rec, request, &k->outcome, &why);
    writer_take_ring_back(k->writer);
    request->canvas = NULL;
    free(canvas);
    if (!made) {
        state_error(k->state, "no %s report was made: %s%s", report_reason_name(request->reason), why.text,
                    request->reason <= REPORT_EXIT ? "; the footage is kept for `crashcam recover`" : "");
        return answer;
    }
    state_announce(k->state, request, &k->outcome);
    answer.result = k->outcome.has_clip ? CRASHCAM_OK : CRASHCAM_ERROR_NO_CLIP;
    text_copy(answer.folder, sizeof answer.folder, path_base_name(k->outcome.folder));
    return answer;
}

static void follow_report(cutter *k, const channel_answer *answer)
{
    if (answer->result != CRASHCAM_ERROR_REPORT) {
        background_after_report(k->background, &k->outcome, false);
    }
}

static bool saves_are_backed_up(const cutter *k, const orders *o)
{
    return o->saves_asked - k->saves_done > CHANNEL_ANSWERS;
}

/* Each save gets a report, unless they come faster than reports can be made: then those waiting share one. A save
 * with words always has its own, and is never further back than the channel has room for. */
static uint32_t next_ticket(cutter *k, const orders *o)
{
    if (!saves_are_backed_up(k, o)) {
        return k->saves_done + 1;
    }
    for (uint32_t i = 1; i <= CHANNEL_ANSWERS; i++) {
        if (channel_words_at_save(k->channel, k->saves_done + i, &k->words)) {
            return k->saves_done + i;
        }
    }
    return o->saves_asked;
}

/* Until the next save has all of what follows it. */
static uint32_t ms_until_save_is_due(const cutter *k, const orders *o)
{
    if (saves_are_backed_up(k, o) || o->last.ending.kind != ENDING_NOT_YET) {
        return 0;
    }
    int64_t waited_ms = (os_now_ns() - o->save_ns[(k->saves_done + 1) % CHANNEL_ANSWERS]) / NS_PER_MS;
    return waited_ms < k->settings->after_ms ? (uint32_t)(k->settings->after_ms - waited_ms) : 0;
}

static uint32_t ms_that_followed(const cutter *k, const orders *o, int64_t asked_ns)
{
    int64_t last_ns = o->last.ending.kind == ENDING_NOT_YET ? os_now_ns() : o->last.ending.time_ns;
    /* Rounded up, so that the game's very last frame is in. */
    int64_t ms = last_ns > asked_ns ? (last_ns - asked_ns - 1) / NS_PER_MS + 1 : 0;
    return ms < k->settings->after_ms ? (uint32_t)ms : k->settings->after_ms;
}

static void make_next_save(cutter *k, const orders *o)
{
    uint32_t ticket = next_ticket(k, o);
    int64_t asked_ns = o->save_ns[ticket % CHANNEL_ANSWERS];
    stack_dump *dump = dumps_of_save(k->channel, ticket);
    report_request request = {.reason = REPORT_MANUAL, .after_ms = ms_that_followed(k, o, asked_ns), .dump = dump};
    request.cut_ns = asked_ns + request.after_ms * NS_PER_MS;
    if (channel_words_at_save(k->channel, ticket, &k->words)) {
        request.reason = k->words.source == WORDS_OF_LOG ? REPORT_LOG : REPORT_MANUAL;
        request.title = k->words.title;
        request.description = k->words.description;
    }
    channel_answer answer = make_report(k, &request, channel_tags_at_save(k->channel, ticket, k->kept_tags));
    stack_dump_free(dump);
    follow_report(k, &answer);
    answer.ticket = ticket;
    for (uint32_t i = 0; i < CHANNEL_ANSWERS && i < ticket - k->saves_done; i++) {
        channel_answer_save(k->channel, ticket - i, &answer);
    }
    k->saves_done = ticket;
    state_set_saves_done(k->state, ticket);
}

static void make_snapshot(cutter *k, int64_t cut_ns)
{
    problem why;
    k->snapshot_frames = channel_read_counts(k->channel).encoded_frames;
    writer_flush(k->writer);
    state_copy(k->state, &k->rec);
    bool made = report_snapshot(writer_lend_ring(k->writer), &k->rec, cut_ns, &why);
    writer_take_ring_back(k->writer);
    if (!made) {
        state_error(k->state, "%s", why.text);
    }
}

static void remove_discarded_snapshot(cutter *k)
{
    int64_t discarded_ns = state_discarded_ns(k->state);
    bool window_is_wiped = channel_window_is_wiped(k->channel);
    if (discarded_ns > k->snapshot_discarded_ns || window_is_wiped > k->window_snapshot_is_gone) {
        k->window_snapshot_is_gone = window_is_wiped;
        k->snapshot_discarded_ns = discarded_ns;
        snapshot_remove(k->settings->snapshot_path, NULL);
    }
}

static void keep_snapshot(cutter *k)
{
    int64_t now_ns = os_now_ns();
    remove_discarded_snapshot(k);
    if (now_ns - k->snapshot_ns >= k->settings->snapshot_ms * NS_PER_MS &&
        k->snapshot_frames != channel_read_counts(k->channel).encoded_frames) {
        k->snapshot_ns = now_ns;
        make_snapshot(k, now_ns);
    }
}

static report_reason reason_for(const channel_ending *ending)
{
    return ending->kind == ENDING_CRASH     ? REPORT_CRASH
           : ending->kind == ENDING_TIMEOUT ? REPORT_TIMEOUT
           : ending->kind == ENDING_HANG    ? REPORT_HANG
                                            : REPORT_EXIT;
}

static report_request request_for(const cause *found, const char *id)
{
    const channel_ending *ending = &found->ending;
    report_request request = {.reason = reason_for(ending), .cut_ns = ending->time_ns, .dump = found->dump};
    bool signalled = ending->end.kind == OS_END_FAULT || ending->end.kind == OS_END_INTERRUPTED;
    text_copy(request.id, sizeof request.id, id);
    if (signalled || found->faulted.pid) {
        os_fault_name(found->faulted.pid ? found->fault : ending->end.code, request.signal, sizeof request.signal);
    }
    request.has_exit_code = ending->end.kind == OS_END_EXITED || (signalled && os_fault_is_exit_code);
    request.exit_code = ending->end.code;
    request.end_unseen = ending->kind == ENDING_CRASH && ending->end.kind == OS_END_UNKNOWN &&
                         !found->was_reported && !found->faulted.pid;
    request.killed = ending->kind == ENDING_CRASH && ending->end.kind == OS_END_EXITED &&
                     ending->end.code == TASK_MANAGERS_CODE && !found->was_reported && !found->faulted.pid;
    return request;
}

/* False if the ending needs a report of its own after all, as when the hang's has been deleted. */
static bool add_to_hang(cutter *k, const report_request *request)
{
    if (!k->hang.folder[0] || !report_add_ending(k->hang.folder, request, NULL)) {
        return false;
    }
    report_request hang = *request;
    hang.reason = REPORT_HANG;
    state_say_report(k->state, &hang, &k->hang);
    return true;
}

static void make_hang(cutter *k, int64_t cut_ns, stack_dump *dump)
{
    channel_answer answer =
        make_report(k, &(report_request){.reason = REPORT_HANG, .cut_ns = cut_ns, .dump = dump}, false);
    stack_dump_free(dump);
    k->hang = answer.result == CRASHCAM_ERROR_REPORT ? (report_outcome){0} : k->outcome;
    follow_report(k, &answer);
}

static void make_ending(cutter *k, const cause *found, bool ends_the_hang)
{
    const channel_ending *ending = &found->ending;
    bool snapshots = k->settings->snapshot_path[0];
    state_copy(k->state, &k->rec);
    if (snapshots) {
        remove_discarded_snapshot(k);
        report_remove_snapshot_draft(&k->rec);
    }
    report_request request = request_for(found, k->rec.settings.id);
    bool reported = found->was_reported;
    bool is_in_hang = ends_the_hang && !reported && add_to_hang(k, &request);
    if (ending->kind == ENDING_CLEAN) {
        if (snapshots) {
            snapshot_remove(k->settings->snapshot_path, NULL);
        }
        return;
    }
    if (is_in_hang) {
        return;
    }
    channel_answer answer =
        make_report(k, &request, reported && channel_tags_at_crash(k->channel, ending->pid, k->kept_tags));
    k->ring_is_needed = answer.result == CRASHCAM_ERROR_REPORT;
    /* Before the answer: a crash reporter that asked goes on to read this file. */
    if (snapshots) {
        make_snapshot(k, ending->time_ns);
    }
    answer.ticket = ending->pid;
    channel_answer_crash(k->channel, &answer);
    follow_report(k, &answer);
}

static uint32_t ms_of_rest(const cutter *k)
{
    uint32_t most_ms = k->settings->snapshot_path[0] ? LOOK_EVERY_MS : 60000;
    if (k->saves_done == k->orders.saves_asked) {
        return k->orders.last.ending.kind == ENDING_NOT_YET ? most_ms : 0;
    }
    uint32_t due_ms = ms_until_save_is_due(k, &k->orders);
    return due_ms < most_ms ? due_ms : most_ms;
}

static orders await_orders(cutter *k)
{
    os_monitor_enter(k->monitor);
    uint32_t rest_ms = k->news ? 0 : ms_of_rest(k);
    if (rest_ms) {
        os_monitor_wait(k->monitor, rest_ms);
    }
    orders o = k->orders;
    k->orders.hang_ns = 0;
    k->orders.hang_dump = NULL;
    k->news = false;
    os_monitor_leave(k->monitor);
    return o;
}

static void run_cutter(void *argument)
{
    cutter *k = argument;
    watchdog_exempt_this_thread();
    while (!k->ended) {
        orders o = await_orders(k);
        if (o.hang_ns) {
            make_hang(k, o.hang_ns, o.hang_dump);
        }
        if (k->saves_done != o.saves_asked && ms_until_save_is_due(k, &o) == 0) {
            make_next_save(k, &o);
        } else if (o.last.ending.kind != ENDING_NOT_YET) {
            make_ending(k, &o.last, o.ends_the_hang);
            k->ended = true;
        } else if (k->settings->snapshot_path[0]) {
            keep_snapshot(k);
        }
    }
}

cutter *cutter_start(channel *c, recorder_state *state, writer *w, intake *in, background *b)
{
    cutter *k = calloc(1, sizeof *k);
    if (!k) {
        return NULL;
    }
    k->channel = c;
    k->settings = channel_settings(c);
    k->state = state;
    k->writer = w;
    k->intake = in;
    k->background = b;
    k->saves_done = k->orders.saves_asked = state_status(state).saves_done;
    k->monitor = os_monitor_create();
    if (!k->monitor || !(k->thread = os_thread_start("crashcam-cut", run_cutter, k))) {
        cutter_destroy(k);
        return NULL;
    }
    return k;
}

bool cutter_destroy(cutter *k)
{
    os_thread_join(k->thread);
    bool ring_may_go = !k->ring_is_needed;
    os_monitor_destroy(k->monitor);
    free(k);
    return ring_may_go;
}

static void wake_and_leave(cutter *k)
{
    k->news = true;
    os_monitor_wake_all(k->monitor);
    os_monitor_leave(k->monitor);
}

void cutter_save(cutter *k, uint32_t ticket, int64_t now_ns)
{
    os_monitor_enter(k->monitor);
    for (uint32_t i = 0; i < CHANNEL_ANSWERS && i < ticket - k->orders.saves_asked; i++) {
        k->orders.save_ns[(ticket - i) % CHANNEL_ANSWERS] = now_ns;
    }
    k->orders.saves_asked = ticket;
    wake_and_leave(k);
}

void cutter_hang(cutter *k, int64_t now_ns, stack_dump *dump)
{
    os_monitor_enter(k->monitor);
    stack_dump_free(k->orders.hang_dump);
    k->orders.hang_ns = now_ns;
    k->orders.hang_dump = dump;
    wake_and_leave(k);
}

void cutter_end(cutter *k, const cause *found, bool ends_the_hang)
{
    os_monitor_enter(k->monitor);
    k->orders.last = *found;
    k->orders.ends_the_hang = ends_the_hang;
    wake_and_leave(k);
}

bool cutter_has_ended(const cutter *k)
{
    return k->ended;
}
