/* What follows a report, or is left from earlier runs. */
#include "recorder/background.h"

#include "sentry/outbox.h"

#include <stdlib.h>
#include <string.h>

enum { COMMAND_PATIENCE_MS = 60000, MOST_WAITING_COMMANDS = 64, LOOK_EVERY_MS = 500 };

struct background {
    channel *channel;
    recorder_state *state;
    const settings *settings;
    os_thread *local, *sender;

    os_monitor *monitor; /* guards the rest */
    char folders[MOST_WAITING_COMMANDS][CHANNEL_FOLDER_SIZE];
    uint64_t added, taken;
    bool worth_sending, local_is_done, finishing;
};

void background_after_report(background *b, const char *folder)
{
    os_monitor_enter(b->monitor);
    bool room = b->added - b->taken < MOST_WAITING_COMMANDS;
    if (room && b->settings->on_report[0]) {
        text_copy(b->folders[b->added++ % MOST_WAITING_COMMANDS], CHANNEL_FOLDER_SIZE, path_base_name(folder));
    }
    b->worth_sending = true;
    os_monitor_wake_all(b->monitor);
    os_monitor_leave(b->monitor);
    if (!room) {
        state_error(b->state, "--on-report is %d reports behind, and is not run for %s", MOST_WAITING_COMMANDS,
                    folder);
    }
}

static void on_recovery(void *user, const report_outcome *outcome, const problem *why)
{
    background *b = user;
    if (!outcome) {
        channel_say(b->channel, CRASHCAM_LOG_WARNING, NULL, why->text);
        return;
    }
    state_announce(b->state, &(report_request){.reason = REPORT_RECOVERED}, outcome);
    report_prune(b->settings->directory, b->settings->keep_reports);
    background_after_report(b, outcome->folder);
}

static void run_command(background *b, const char *name)
{
    char folder[OS_PATH_SIZE];
    text_format(folder, sizeof folder, "%s/" REPORT_FOLDERS "/%s", b->settings->directory, name);
    const char *arguments[] = {b->settings->on_report, folder, NULL};
    os_end end;
    problem why = {""};
    if (!os_run(arguments, COMMAND_PATIENCE_MS, &end)) {
        problem_set_os(&why, "cannot run --on-report %s", arguments[0]);
    } else if (end.kind != OS_END_UNKNOWN && os_end_status(end) != 0) {
        problem_set(&why, "--on-report %s failed with status %d", arguments[0], os_end_status(end));
    }
    if (why.text[0]) {
        state_error(b->state, "%s", why.text);
    }
}

static void run_local(void *argument)
{
    background *b = argument;
    report_recover(b->settings->directory, on_recovery, b);
    os_monitor_enter(b->monitor);
    while (b->taken < b->added || !b->finishing) {
        if (b->taken == b->added) {
            os_monitor_wait(b->monitor, 60000);
            continue;
        }
        char name[CHANNEL_FOLDER_SIZE];
        memcpy(name, b->folders[b->taken++ % MOST_WAITING_COMMANDS], sizeof name);
        os_monitor_leave(b->monitor);
        run_command(b, name);
        os_monitor_enter(b->monitor);
    }
    b->local_is_done = true;
    os_monitor_wake_all(b->monitor);
    os_monitor_leave(b->monitor);
}

static bool may_send(void *user)
{
    return state_upload_allowed(((background *)user)->state);
}

static void on_sender_message(void *user, uint32_t level, const char *message)
{
    background *b = user;
    if (level == CRASHCAM_LOG_ERROR) {
        state_error(b->state, "%s", message);
    } else {
        channel_say(b->channel, level, NULL, message);
    }
}

static void run_sender(void *argument)
{
    background *b = argument;
    bool was_allowed = false;
    for (bool last_turn = false; !last_turn;) {
        os_monitor_enter(b->monitor);
        if (was_allowed == may_send(b) && !b->worth_sending && !b->local_is_done) {
            os_monitor_wait(b->monitor, LOOK_EVERY_MS);
        }
        bool news = b->worth_sending;
        b->worth_sending = false;
        last_turn = b->local_is_done;
        os_monitor_leave(b->monitor);
        bool allowed = may_send(b);
        if (allowed && (news || !was_allowed)) {
            outbox_send_queued(
                b->settings->directory,
                &(outbox_listener){.user = b, .may_send = may_send, .on_message = on_sender_message});
        }
        was_allowed = allowed;
    }
}

background *background_start(channel *c, recorder_state *state)
{
    background *b = calloc(1, sizeof *b);
    if (!b || !(b->monitor = os_monitor_create())) {
        free(b);
        return NULL;
    }
    b->channel = c;
    b->state = state;
    b->settings = channel_settings(c);
    b->local = os_thread_start("crashcam-local", run_local, b);
    /* Without a DSN nothing leaves the machine, not even what an earlier run queued. */
    if (b->local && b->settings->sentry_dsn[0]) {
        b->sender = os_thread_start("crashcam-send", run_sender, b);
    }
    return b;
}

void background_finish(background *b)
{
    os_monitor_enter(b->monitor);
    b->finishing = true;
    os_monitor_wake_all(b->monitor);
    os_monitor_leave(b->monitor);
    os_thread_join(b->local);
    os_thread_join(b->sender);
    os_monitor_destroy(b->monitor);
    free(b);
}
