/* What follows a report, or is left from earlier runs. */
#include "recorder/errands.h"

#include "sentry/outbox.h"

#include <stdlib.h>
#include <string.h>

enum { COMMAND_PATIENCE_MS = 60000, MOST_WAITING_COMMANDS = 64, LOOK_EVERY_MS = 500 };

struct errands {
    channel *channel;
    ledger *ledger;
    const settings *settings;
    os_thread *local, *sender;

    os_monitor *monitor; /* guards the rest */
    char folders[MOST_WAITING_COMMANDS][CHANNEL_FOLDER_SIZE];
    uint64_t added, taken;
    bool worth_sending, local_is_done, finishing;
};

void errands_after_report(errands *e, const char *folder)
{
    os_monitor_enter(e->monitor);
    bool room = e->added - e->taken < MOST_WAITING_COMMANDS;
    if (room && e->settings->on_report[0]) {
        text_copy(e->folders[e->added++ % MOST_WAITING_COMMANDS], CHANNEL_FOLDER_SIZE, path_base_name(folder));
    }
    e->worth_sending = true;
    os_monitor_wake_all(e->monitor);
    os_monitor_leave(e->monitor);
    if (!room) {
        ledger_error(e->ledger, "--on-report is %d reports behind, and is not run for %s", MOST_WAITING_COMMANDS,
                     folder);
    }
}

static void on_recovery(void *user, const report_outcome *outcome, const problem *why)
{
    errands *e = user;
    if (!outcome) {
        channel_say(e->channel, CRASHCAM_LOG_WARNING, NULL, why->text);
        return;
    }
    ledger_announce(e->ledger, &(report_request){.reason = REPORT_RECOVERED}, outcome);
    report_prune(e->settings->directory, e->settings->keep_reports);
    errands_after_report(e, outcome->folder);
}

static void run_command(errands *e, const char *name)
{
    char folder[OS_PATH_SIZE];
    text_format(folder, sizeof folder, "%s/" REPORT_FOLDERS "/%s", e->settings->directory, name);
    const char *arguments[] = {e->settings->on_report, folder, NULL};
    os_end end;
    problem why = {""};
    if (!os_run(arguments, COMMAND_PATIENCE_MS, &end)) {
        problem_set_os(&why, "cannot run --on-report %s", arguments[0]);
    } else if (end.kind != OS_END_UNKNOWN && os_end_status(end) != 0) {
        problem_set(&why, "--on-report %s failed with status %d", arguments[0], os_end_status(end));
    }
    if (why.text[0]) {
        ledger_error(e->ledger, "%s", why.text);
    }
}

static void run_local(void *argument)
{
    errands *e = argument;
    report_recover(e->settings->directory, on_recovery, e);
    os_monitor_enter(e->monitor);
    while (e->taken < e->added || !e->finishing) {
        if (e->taken == e->added) {
            os_monitor_wait(e->monitor, 60000);
            continue;
        }
        char name[CHANNEL_FOLDER_SIZE];
        memcpy(name, e->folders[e->taken++ % MOST_WAITING_COMMANDS], sizeof name);
        os_monitor_leave(e->monitor);
        run_command(e, name);
        os_monitor_enter(e->monitor);
    }
    e->local_is_done = true;
    os_monitor_wake_all(e->monitor);
    os_monitor_leave(e->monitor);
}

static bool may_send(void *user)
{
    return ledger_upload_allowed(((errands *)user)->ledger);
}

static void on_sender_message(void *user, uint32_t level, const char *message)
{
    errands *e = user;
    if (level == CRASHCAM_LOG_ERROR) {
        ledger_error(e->ledger, "%s", message);
    } else {
        channel_say(e->channel, level, NULL, message);
    }
}

static void run_sender(void *argument)
{
    errands *e = argument;
    bool was_allowed = false;
    for (bool last_turn = false; !last_turn;) {
        os_monitor_enter(e->monitor);
        if (was_allowed == may_send(e) && !e->worth_sending && !e->local_is_done) {
            os_monitor_wait(e->monitor, LOOK_EVERY_MS);
        }
        bool news = e->worth_sending;
        e->worth_sending = false;
        last_turn = e->local_is_done;
        os_monitor_leave(e->monitor);
        bool allowed = may_send(e);
        if (allowed && (news || !was_allowed)) {
            outbox_send_queued(
                e->settings->directory,
                &(outbox_listener){.user = e, .may_send = may_send, .on_message = on_sender_message});
        }
        was_allowed = allowed;
    }
}

errands *errands_start(channel *c, ledger *l)
{
    errands *e = calloc(1, sizeof *e);
    if (!e || !(e->monitor = os_monitor_create())) {
        free(e);
        return NULL;
    }
    e->channel = c;
    e->ledger = l;
    e->settings = &c->origin.settings;
    e->local = os_thread_start("crashcam-errand", run_local, e);
    /* Without a DSN nothing leaves the machine, not even what an earlier run queued. */
    if (e->local && e->settings->sentry_dsn[0]) {
        e->sender = os_thread_start("crashcam-send", run_sender, e);
    }
    return e;
}

void errands_finish(errands *e)
{
    os_monitor_enter(e->monitor);
    e->finishing = true;
    os_monitor_wake_all(e->monitor);
    os_monitor_leave(e->monitor);
    os_thread_join(e->local);
    os_thread_join(e->sender);
    os_monitor_destroy(e->monitor);
    free(e);
}
