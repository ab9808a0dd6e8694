/* Starts the recorder and keeps it going. */
#include "supervisor/supervisor.h"

#include "channel/privacy.h"
#include "channel/status.h"
#include "os/files.h"
#include "store/privacy_file.h"
#include "supervisor/directories.h"
#include "supervisor/locate.h"
#include "supervisor/offline_privacy.h"

#include <stdlib.h>

enum { LOOK_EVERY_MS = 100, START_PATIENCE_MS = 2000, STOP_PATIENCE_MS = 5000 };

struct supervisor {
    channel *channel;
    void (*on_message)(void *user, const channel_message *message);
    void *user;
    os_thread *thread;
    char recorder_path[OS_PATH_SIZE];

    os_monitor *monitor; /* guards the rest */
    os_process started;  /* the recorder that we last started */
    offline_privacy offline_privacy;
    uint32_t restarts;
    bool failed, ended, quitting, version_is_known;
};

static crashcam_result prepare(supervisor *sup, const supervisor_request *request, settings *s, problem *why)
{
    if (!locate_recorder(request->recorder_path, sup->recorder_path, sizeof sup->recorder_path, why)) {
        return CRASHCAM_ERROR_RECORDER_NOT_FOUND;
    }
    if (!id_make(s->id)) {
        problem_set_os(why, "cannot get random bytes for the recording's id");
        return CRASHCAM_ERROR_SYSTEM;
    }
    crashcam_result result = directories_prepare(s, why);
    if (result != CRASHCAM_OK) {
        return result;
    }
    sup->channel = channel_create(s, why);
    if (!sup->channel) {
        return CRASHCAM_ERROR_SYSTEM;
    }
    /* On a full disk the recording must still begin. A linked game says so when it finds no file. */
    privacy_file_create(s->directory, s->id);
    return CRASHCAM_OK;
}

crashcam_result supervisor_create(const supervisor_request *request, supervisor **out, problem *why)
{
    supervisor *sup = calloc(1, sizeof *sup);
    settings *s = malloc(sizeof *s);
    os_monitor *monitor = os_monitor_create();
    crashcam_result result = CRASHCAM_ERROR_OUT_OF_MEMORY;
    if (sup && s && monitor) {
        *s = *request->settings;
        result = prepare(sup, request, s, why);
    }
    free(s);
    if (result != CRASHCAM_OK) {
        os_monitor_destroy(monitor);
        free(sup);
        return result;
    }
    sup->monitor = monitor;
    sup->on_message = request->on_message;
    sup->user = request->user;
    channel_set_upload_allowed(sup->channel, request->upload_allowed, false);
    *out = sup;
    return CRASHCAM_OK;
}

channel *supervisor_channel(const supervisor *sup)
{
    return sup->channel;
}

static bool spawn_recorder(supervisor *sup, problem *why)
{
    const char *arguments[] = {sup->recorder_path, "record", NULL};
    return os_spawn_detached(arguments, channel_memory(sup->channel), &sup->started) ||
           problem_set_os(why, "cannot start the recorder %s", sup->recorder_path);
}

/* The recorder may have become another process than the one we started. */
static bool is_alive(const supervisor *sup)
{
    channel_status status;
    return os_process_alive(sup->started) ||
           (channel_read_status(sup->channel, &status) && os_process_alive(status.recorder));
}

os_process supervisor_recorder(supervisor *sup)
{
    os_monitor_enter(sup->monitor);
    os_process started = sup->started;
    os_monitor_leave(sup->monitor);
    return started;
}

bool supervisor_recorder_alive(supervisor *sup)
{
    os_monitor_enter(sup->monitor);
    bool alive = is_alive(sup);
    os_monitor_leave(sup->monitor);
    return alive;
}

static void give_up(supervisor *sup)
{
    channel_status status;
    channel_read_status(sup->channel, &status);
    if (status.recorder.pid) {
        channel_log(sup->channel, CRASHCAM_LOG_ERROR,
                    "the recorder died %u times and is not started again; its footage is left for recovery",
                    sup->restarts + 1);
    } else {
        channel_log(sup->channel, CRASHCAM_LOG_ERROR,
                    "the recorder %s ends as soon as it starts: run it with `doctor` to see why",
                    sup->recorder_path);
    }
    sup->failed = true;
    channel_set_failed(sup->channel);
}

static bool has_ended(supervisor *sup)
{
    channel_status status;
    sup->ended =
        sup->ended || (channel_read_status(sup->channel, &status) && status.state == CRASHCAM_STATE_ENDED);
    return sup->ended;
}

static void look_after_recorder(supervisor *sup)
{
    uint64_t silent_ns = channel_recorder_silent_ns(sup->channel, os_now_ns());
    /* Asked twice whether it has ended: it may have, properly, while we looked for it. */
    if (sup->failed || has_ended(sup) || silent_ns < LOOK_EVERY_MS * NS_PER_MS || is_alive(sup) ||
        has_ended(sup)) {
        return;
    }
    if (sup->restarts == SUPERVISOR_MOST_RESTARTS) {
        give_up(sup);
        return;
    }
    channel_set_restarting(sup->channel, ++sup->restarts);
    problem why;
    if (spawn_recorder(sup, &why)) {
        problem_set(&why, "the recorder died and was started again (%u of %u)", sup->restarts,
                    SUPERVISOR_MOST_RESTARTS);
    }
    channel_log(sup->channel, CRASHCAM_LOG_ERROR, "%s", why.text);
}

static void check_version(supervisor *sup)
{
    channel_status status;
    if (sup->version_is_known || !channel_read_status(sup->channel, &status) || !status.recorder.pid) {
        return;
    }
    sup->version_is_known = true;
    if (channel_recorder_is_older(sup->channel)) {
        channel_log(sup->channel, CRASHCAM_LOG_WARNING,
                    "the recorder %s is an older version: " SUPERVISOR_OLDER_LACKS, sup->recorder_path);
    }
}

static void pass_messages_on(supervisor *sup)
{
    channel_message message;
    for (int count = 0; count < CHANNEL_MESSAGES && channel_next_message(sup->channel, &message); count++) {
        sup->on_message(sup->user, &message);
    }
}

static void supervise(void *argument)
{
    supervisor *sup = argument;
    os_monitor_enter(sup->monitor);
    while (!sup->quitting) {
        os_monitor_wait(sup->monitor, LOOK_EVERY_MS);
        if (!sup->quitting) {
            look_after_recorder(sup);
        }
        check_version(sup);
        offline_privacy_enforce(&sup->offline_privacy, sup->channel, sup->failed || sup->ended);
        os_monitor_leave(sup->monitor);
        pass_messages_on(sup);
        os_monitor_enter(sup->monitor);
    }
    os_monitor_leave(sup->monitor);
    pass_messages_on(sup);
}

/* Some memory would go with a game that died before the recorder had opened it. */
static void await_recorder(const supervisor *sup)
{
    if (channel_settings(sup->channel)->launched || os_shared_outlives_us(channel_memory(sup->channel))) {
        return;
    }
    int64_t deadline_ns = os_now_ns() + START_PATIENCE_MS * NS_PER_MS;
    channel_status status;
    while (!(channel_read_status(sup->channel, &status) && status.recorder.pid) && is_alive(sup) &&
           os_now_ns() < deadline_ns) {
        os_sleep_ms(2);
    }
}

crashcam_result supervisor_start(supervisor *sup, problem *why)
{
    crashcam_result result = CRASHCAM_OK;
    os_monitor_enter(sup->monitor);
    sup->thread = os_thread_start("crashcam", supervise, sup);
    if (!sup->thread) {
        problem_set_os(why, "cannot start a thread");
        result = CRASHCAM_ERROR_SYSTEM;
    } else if (!spawn_recorder(sup, why)) {
        sup->failed = true;
        result = CRASHCAM_ERROR_RECORDER_FAILED;
    } else {
        await_recorder(sup);
    }
    os_monitor_leave(sup->monitor);
    return result;
}

void supervisor_renew(supervisor *sup)
{
    os_monitor_enter(sup->monitor);
    channel_renew(sup->channel);
    sup->ended = false;
    sup->started = (os_process){0};
    /* If this fails, the supervisor tries again and says why. */
    spawn_recorder(sup, NULL);
    os_monitor_leave(sup->monitor);
}

static bool crash_is_pending(const channel *c)
{
    bool pending = false;
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        pending = pending || channel_member_crashed(c, member);
    }
    return pending;
}

void supervisor_stop(supervisor *sup)
{
    channel *c = sup->channel;
    channel_ask_to_stop(c);
    channel_status status;
    int64_t deadline_ns = os_now_ns() + STOP_PATIENCE_MS * NS_PER_MS;
    for (;; os_sleep_ms(2)) {
        channel_read_status(c, &status);
        uint32_t state = channel_state(c, &status, os_now_ns());
        if (state == CRASHCAM_STATE_ENDED) {
            return;
        }
        if (state == CRASHCAM_STATE_FAILED || state == CRASHCAM_STATE_STALLED || os_now_ns() > deadline_ns) {
            break;
        }
    }
    /* Left there, the ring of a clean run would be recovered as a crash. */
    if (!crash_is_pending(c)) {
        offline_privacy_remove_footage(c);
    }
}

void supervisor_destroy(supervisor *sup)
{
    if (!sup) {
        return;
    }
    os_monitor_enter(sup->monitor);
    sup->quitting = true;
    os_monitor_wake_all(sup->monitor);
    os_monitor_leave(sup->monitor);
    os_thread_join(sup->thread);
    offline_privacy_end(sup->channel);
    os_monitor_destroy(sup->monitor);
    free(sup);
}
