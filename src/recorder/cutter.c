/* The thread that cuts. */
#include "recorder/cutter.h"

#include "channel/presents.h"
#include "channel/privacy.h"
#include "channel/requests.h"
#include "channel/run.h"

#include <stdlib.h>

enum { LOOK_EVERY_MS = 50, OUTPUT_PATIENCE_MS = 250 };

typedef struct orders {
    uint32_t saves_asked;
    int64_t save_ns[CHANNEL_ANSWERS]; /* by ticket */
    int64_t hang_ns;                  /* 0: none */
    channel_ending ending;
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
    report_outcome outcome;
    uint32_t saves_done;
    int64_t snapshot_ns, snapshot_discarded_ns;
    uint64_t snapshot_frames;
    bool ring_is_needed;

    os_monitor *monitor; /* guards the rest */
    orders orders;
    bool news;
};

static void explain_silence(cutter *k)
{
    const char *reason =
        channel_presents(k->channel) == 0 ? "no frames were seen: the game had not presented one yet"
        : k->rec.discarded_ns             ? "nothing was recorded since the game's discard"
        : channel_read_counts(k->channel).captured_frames == 0 && channel_pause_history(k->channel) != PAUSE_NEVER
            ? "recording was paused"
            : "";
    if (!k->rec.no_video[0]) {
        text_copy(k->rec.no_video, sizeof k->rec.no_video, reason);
    }
}

static channel_answer make_report(cutter *k, report_request *request)
{
    channel_answer answer = {.result = CRASHCAM_ERROR_REPORT};
    problem why;
    channel_await_output(k->channel, OUTPUT_PATIENCE_MS);
    intake_catch_up(k->intake, request->cut_ns, true);
    state_copy(k->state, &k->rec);
    explain_silence(k);
    if (!(request->id[0] || id_make(request->id) || problem_set_os(&why, "cannot get random bytes")) ||
        !report_make(writer_ring(k->writer), &k->rec, request, &k->outcome, &why)) {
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
        report_prune(k->settings->directory, k->settings->keep_reports);
        background_after_report(k->background, k->outcome.folder, false);
    }
}

/* Each save gets a report, unless they come faster than reports can be made: then those waiting share one. */
static void make_next_save(cutter *k, const orders *o)
{
    uint32_t ticket = o->saves_asked - k->saves_done > CHANNEL_ANSWERS ? o->saves_asked : k->saves_done + 1;
    channel_answer answer =
        make_report(k, &(report_request){.reason = REPORT_MANUAL, .cut_ns = o->save_ns[ticket % CHANNEL_ANSWERS]});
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
    if (!report_snapshot(writer_ring(k->writer), &k->rec, cut_ns, &why)) {
        state_error(k->state, "%s", why.text);
    }
}

static void remove_discarded_snapshot(cutter *k)
{
    int64_t discarded_ns = state_discarded_ns(k->state);
    if (discarded_ns > k->snapshot_discarded_ns) {
        k->snapshot_discarded_ns = discarded_ns;
        os_remove_file(k->settings->snapshot_path);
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

static report_request request_for(const channel_ending *ending, const char *id)
{
    report_request request = {.reason = ending->kind == ENDING_CRASH ? REPORT_CRASH : REPORT_EXIT,
                              .cut_ns = ending->time_ns};
    bool signalled = ending->end.kind == OS_END_FAULT || ending->end.kind == OS_END_INTERRUPTED;
    text_copy(request.id, sizeof request.id, id);
    if (signalled) {
        os_fault_name(ending->end.code, request.signal, sizeof request.signal);
    }
    request.has_exit_code = ending->end.kind == OS_END_EXITED || (signalled && os_fault_is_exit_code);
    request.exit_code = ending->end.code;
    return request;
}

static void make_ending(cutter *k, const channel_ending *ending)
{
    bool snapshots = k->settings->snapshot_path[0];
    state_copy(k->state, &k->rec);
    if (snapshots) {
        remove_discarded_snapshot(k);
        report_remove_snapshot_draft(&k->rec);
    }
    if (ending->kind == ENDING_CLEAN) {
        if (snapshots) {
            os_remove_file(k->settings->snapshot_path);
        }
        return;
    }
    report_request request = request_for(ending, k->rec.settings.id);
    channel_answer answer = make_report(k, &request);
    k->ring_is_needed = answer.result == CRASHCAM_ERROR_REPORT;
    /* Before the answer: a crash reporter that asked goes on to read this file. */
    if (snapshots) {
        make_snapshot(k, ending->time_ns);
    }
    answer.ticket = ending->pid;
    channel_answer_crash(k->channel, &answer);
    follow_report(k, &answer);
}

static orders await_orders(cutter *k)
{
    os_monitor_enter(k->monitor);
    if (!k->news && k->saves_done == k->orders.saves_asked && !k->orders.ending.kind) {
        os_monitor_wait(k->monitor, k->settings->snapshot_path[0] ? LOOK_EVERY_MS : 60000);
    }
    orders o = k->orders;
    k->orders.hang_ns = 0;
    k->news = false;
    os_monitor_leave(k->monitor);
    return o;
}

static void run_cutter(void *argument)
{
    cutter *k = argument;
    while (!k->ended) {
        orders o = await_orders(k);
        if (o.hang_ns) {
            channel_answer answer = make_report(k, &(report_request){.reason = REPORT_HANG, .cut_ns = o.hang_ns});
            follow_report(k, &answer);
        }
        if (k->saves_done != o.saves_asked) {
            make_next_save(k, &o);
        } else if (o.ending.kind != ENDING_NOT_YET) {
            make_ending(k, &o.ending);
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

void cutter_hang(cutter *k, int64_t now_ns)
{
    os_monitor_enter(k->monitor);
    k->orders.hang_ns = now_ns;
    wake_and_leave(k);
}

void cutter_end(cutter *k, const channel_ending *ending)
{
    os_monitor_enter(k->monitor);
    k->orders.ending = *ending;
    wake_and_leave(k);
}

bool cutter_has_ended(const cutter *k)
{
    return k->ended;
}
