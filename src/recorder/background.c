/* What follows a report, or is left from earlier runs. */
#include "recorder/background.h"

#include "recorder/on_report.h"
#include "recorder/sender.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WAITING_COMMANDS = 64 };

struct background {
    channel *channel;
    recorder_state *state;
    const settings *settings;
    os_thread *thread;
    sender *sender;

    os_monitor *monitor; /* guards the rest */
    char folders[MOST_WAITING_COMMANDS][CHANNEL_FOLDER_SIZE];
    uint64_t added, taken;
    bool finishing;
};

void background_after_report(background *b, const char *folder, bool is_earlier)
{
    sender_after_report(b->sender, folder, is_earlier);
    os_monitor_enter(b->monitor);
    bool room = b->added - b->taken < MOST_WAITING_COMMANDS;
    if (room && b->settings->on_report[0]) {
        text_copy(b->folders[b->added++ % MOST_WAITING_COMMANDS], CHANNEL_FOLDER_SIZE, path_base_name(folder));
    }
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
    background_after_report(b, outcome->folder, true);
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
        on_report_run(b->channel, b->state, name);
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
