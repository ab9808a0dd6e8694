/* The thread that sends reports to Sentry. */
#include "recorder/sender.h"

#include "recorder/encoder_watchdog.h"
#include "sentry/outbox.h"
#include "store/consent.h"
#include "store/folders.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOOK_EVERY_MS = 500,
    /* Steam shows a game as running, and will not start it again, for as long as any descendant lives. */
    LINGER_SECONDS = 30,
    /* An older report of this recording that is still queued goes with the backlog. */
    MOST_OWN_REPORTS = 256
};

struct sender {
    channel *channel;
    recorder_state *state;
    const settings *settings;
    os_thread *thread;
    bool told_of_hold;
    _Atomic int64_t deadline_ns; /* INT64_MAX until the recording is over */

    os_monitor *monitor; /* guards the rest */
    char own[MOST_OWN_REPORTS][REPORT_NAME_SIZE];
    uint64_t own_count;
    bool has_news, finishing;
};

/* All that can let a report go which could not before. */
typedef struct conditions {
    consent directory;
    bool allowed, backlog_may_go;
} conditions;

static conditions read_conditions(sender *s)
{
    return (conditions){consent_read(s->settings->directory), state_upload_allowed(s->state),
                        state_backlog_may_go(s->state, os_now_ns())};
}

static bool have_eased(conditions before, conditions now)
{
    return (!now.directory.held &&
            (before.directory.held || before.directory.withdrawals != now.directory.withdrawals)) ||
           (now.allowed && !before.allowed) || (now.backlog_may_go && !before.backlog_may_go);
}

static bool is_own(sender *s, const char *folder)
{
    bool found = false;
    os_monitor_enter(s->monitor);
    for (size_t i = 0; !found && i < MOST_OWN_REPORTS && i < s->own_count; i++) {
        found = strcmp(s->own[i], path_base_name(folder)) == 0;
    }
    os_monitor_leave(s->monitor);
    return found;
}

static bool may_send(void *user, const char *folder, bool released)
{
    sender *s = user;
    return os_now_ns() < s->deadline_ns && (released || state_upload_allowed(s->state)) &&
           (state_backlog_may_go(s->state, os_now_ns()) || is_own(s, folder));
}

static void on_sender_message(void *user, uint32_t level, const char *message)
{
    sender *s = user;
    if (level == CRASHCAM_LOG_ERROR) {
        state_error(s->state, "%s", message);
    } else {
        channel_say(s->channel, level, NULL, message);
    }
}

/* Whoever gave `run` a DSN expects an upload, and may not know that a game has held the directory. */
static void tell_of_hold(sender *s)
{
    os_monitor_enter(s->monitor);
    bool has_report = s->own_count > 0;
    os_monitor_leave(s->monitor);
    if (has_report && s->settings->launched && !s->told_of_hold) {
        s->told_of_hold = true;
        channel_say(s->channel, CRASHCAM_LOG_WARNING, NULL, OUTBOX_HOLD_MESSAGE);
    }
}

static retry_need send_round(sender *s, bool is_retry)
{
    outbox_listener listener = {.user = s, .may_send = may_send, .on_message = on_sender_message};
    outbox_order order = {.directory = s->settings->directory,
                          .silence_ms = OUTBOX_SILENCE_MS,
                          .is_retry = is_retry,
                          .listener = &listener};
    outbox_tally tally = {0};
    outbox_send_all(&order, &tally);
    /* A hold that came and went during the round leaves nothing for have_eased to see. */
    conditions now = read_conditions(s);
    tally.retry.failed |= tally.barred > 0 && !now.directory.held && now.allowed && now.backlog_may_go;
    return tally.retry;
}

static void run_sender(void *argument)
{
    sender *s = argument;
    watchdog_exempt_this_thread();
    conditions before = {0};
    retry_schedule schedule = {0};
    for (bool last_turn = false; !last_turn;) {
        os_monitor_enter(s->monitor);
        if (!s->has_news && !s->finishing) {
            os_monitor_wait(s->monitor, LOOK_EVERY_MS);
        }
        bool news = s->has_news;
        s->has_news = false;
        last_turn = s->finishing;
        os_monitor_leave(s->monitor);

        conditions now = read_conditions(s);
        if (news && now.directory.held) {
            tell_of_hold(s);
        }
        news = news || have_eased(before, now);
        if (news || retry_is_due(schedule, os_now_ns())) {
            retry_need need = send_round(s, !news);
            schedule = retry_after_round(schedule, need, os_now_ns());
        }
        before = now;
    }
    if (os_now_ns() >= s->deadline_ns) {
        channel_say(
            s->channel, CRASHCAM_LOG_WARNING, NULL,
            "uploads took too long after the game's end: the rest goes next time, or with `crashcam upload`");
    }
}

sender *sender_start(channel *c, recorder_state *state)
{
    sender *s = channel_settings(c)->sentry_dsn[0] ? malloc(sizeof *s) : NULL;
    if (!s) {
        return NULL;
    }
    *s = (sender){.channel = c,
                  .state = state,
                  .settings = channel_settings(c),
                  .monitor = os_monitor_create(),
                  .deadline_ns = INT64_MAX,
                  .has_news = true};
    if (!s->monitor || !(s->thread = os_thread_start("crashcam-send", run_sender, s))) {
        os_monitor_destroy(s->monitor);
        free(s);
        return NULL;
    }
    return s;
}

void sender_after_report(sender *s, const char *folder, bool is_earlier)
{
    if (s) {
        os_monitor_enter(s->monitor);
        if (!is_earlier) {
            text_copy(s->own[s->own_count++ % MOST_OWN_REPORTS], REPORT_NAME_SIZE, path_base_name(folder));
        }
        s->has_news = true;
        os_monitor_wake_all(s->monitor);
        os_monitor_leave(s->monitor);
    }
}

void sender_finish(sender *s)
{
    if (s) {
        os_monitor_enter(s->monitor);
        s->deadline_ns = os_now_ns() + LINGER_SECONDS * NS_PER_SECOND;
        s->finishing = true;
        os_monitor_wake_all(s->monitor);
        os_monitor_leave(s->monitor);
        os_thread_join(s->thread);
        os_monitor_destroy(s->monitor);
        free(s);
    }
}
