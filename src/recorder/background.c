/* What follows a report, or is left from earlier runs. */
#include "recorder/background.h"

#include "recorder/encoder_watchdog.h"
#include "recorder/on_report.h"
#include "recorder/sender.h"

#include <stdlib.h>

enum { MOST_WAITING_COMMANDS = 64 };

typedef struct waiting_report {
    char name[CHANNEL_FOLDER_SIZE];
    os_file *lock; /* keeps retention off it */
} waiting_report;

struct background {
    channel *channel;
    recorder_state *state;
    const settings *settings;
    os_thread *thread;
    sender *sender;

    os_monitor *monitor; /* guards the rest */
    waiting_report waiting[MOST_WAITING_COMMANDS];
    uint64_t added, taken;
    bool finishing;
};

void background_after_report(background *b, const report_outcome *outcome, bool is_earlier)
{
    bool has_command = b->settings->on_report[0];
    os_monitor_enter(b->monitor);
    bool room = b->added - b->taken < MOST_WAITING_COMMANDS;
    if (room && has_command) {
        waiting_report *report = &b->waiting[b->added++ % MOST_WAITING_COMMANDS];
        text_copy(report->name, sizeof report->name, path_base_name(outcome->folder));
        report->lock = outcome->lock;
        os_monitor_wake_all(b->monitor);
    }
    os_monitor_leave(b->monitor);
    if (!room) {
        os_file_close(outcome->lock);
        state_error(b->state, "--on-report is %d reports behind, and is not run for %s", MOST_WAITING_COMMANDS,
                    outcome->folder);
    }
    report_prune(b->settings->directory, b->settings->keep_reports);
    sender_after_report(b->sender, outcome->folder, is_earlier);
}

static void on_recovery(void *user, const report_outcome *outcome, const problem *why)
{
    background *b = user;
    if (!outcome) {
        channel_say(b->channel, CRASHCAM_LOG_WARNING, NULL, why->text);
        return;
    }
    state_announce(b->state, &(report_request){.reason = REPORT_RECOVERED}, outcome);
    background_after_report(b, outcome, true);
}

static void run_local(void *argument)
{
    background *b = argument;
    watchdog_exempt_this_thread();
    (b->settings->on_report[0] ? report_recover_locked : report_recover)(b->settings->directory, on_recovery, b);
    os_monitor_enter(b->monitor);
    while (b->taken < b->added || !b->finishing) {
        if (b->taken == b->added) {
            os_monitor_wait(b->monitor, 60000);
            continue;
        }
        waiting_report report = b->waiting[b->taken++ % MOST_WAITING_COMMANDS];
        os_monitor_leave(b->monitor);
        on_report_run(b->channel, b->state, report.name);
        os_file_close(report.lock);
        report_prune(b->settings->directory, b->settings->keep_reports);
        os_monitor_enter(b->monitor);
    }
    os_monitor_leave(b->monitor);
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
    b->sender = sender_start(c, state);
    b->thread = os_thread_start("crashcam-local", run_local, b);
    return b;
}

void background_finish(background *b)
{
    os_monitor_enter(b->monitor);
    b->finishing = true;
    os_monitor_wake_all(b->monitor);
    os_monitor_leave(b->monitor);
    os_thread_join(b->thread);
    sender_finish(b->sender);
    os_monitor_destroy(b->monitor);
    free(b);
}
