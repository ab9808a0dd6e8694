/* The thread that sends reports to Sentry. */
#include "recorder/sender.h"

#include "sentry/outbox.h"

#include <stdlib.h>

enum { LOOK_EVERY_MS = 500 };

struct sender {
    channel *channel;
    recorder_state *state;
    const settings *settings;
    os_thread *thread;

    os_monitor *monitor; /* guards the rest */
    bool worth_sending, finishing;
};

static bool may_send(void *user)
{
    return state_upload_allowed(((sender *)user)->state);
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

static void run_sender(void *argument)
{
    sender *s = argument;
    bool was_allowed = false;
    for (bool last_turn = false; !last_turn;) {
        os_monitor_enter(s->monitor);
        if (was_allowed == may_send(s) && !s->worth_sending && !s->finishing) {
            os_monitor_wait(s->monitor, LOOK_EVERY_MS);
        }
        bool news = s->worth_sending;
        s->worth_sending = false;
        last_turn = s->finishing;
        os_monitor_leave(s->monitor);
        bool allowed = may_send(s);
        if (allowed && (news || !was_allowed)) {
            outbox_send_queued(
                s->settings->directory,
                &(outbox_listener){.user = s, .may_send = may_send, .on_message = on_sender_message});
        }
        was_allowed = allowed;
    }
}

sender *sender_start(channel *c, recorder_state *state)
{
    sender *s = channel_settings(c)->sentry_dsn[0] ? malloc(sizeof *s) : NULL;
    if (!s) {
        return NULL;
    }
    *s = (sender){.channel = c, .state = state, .settings = channel_settings(c), .monitor = os_monitor_create()};
    if (!s->monitor || !(s->thread = os_thread_start("crashcam-send", run_sender, s))) {
        os_monitor_destroy(s->monitor);
        free(s);
        return NULL;
    }
    return s;
}

static void raise_flag(sender *s, bool *flag)
{
    os_monitor_enter(s->monitor);
    *flag = true;
    os_monitor_wake_all(s->monitor);
    os_monitor_leave(s->monitor);
}

void sender_after_report(sender *s, const char *folder, bool is_earlier)
{
    (void)folder;
    (void)is_earlier;
    if (s) {
        raise_flag(s, &s->worth_sending);
    }
}

void sender_finish(sender *s)
{
    if (s) {
        raise_flag(s, &s->finishing);
        os_thread_join(s->thread);
        os_monitor_destroy(s->monitor);
        free(s);
    }
}
