/* Starts the recorder and keeps it going. */
#include "client/owner.h"

#include "client/deputy.h"
#include "client/locate.h"
#include "client/trouble.h"
#include "os/files.h"

#include <stdlib.h>

enum { LOOK_EVERY_MS = 100, STOP_PATIENCE_MS = 5000 };

struct owner {
    channel *channel;
    void (*on_message)(void *user, const channel_message *message);
    void *user;
    queue_reader messages;
    os_thread *thread;
    char recorder_path[OS_PATH_SIZE];

    os_monitor *monitor; /* guards the rest */
    os_process started;  /* the recorder that we last started */
    deputy deputy;
    uint32_t restarts;
    bool failed, ended, quitting;
};

/* Finds out now, while the caller can still be told, whether the recorder will be able to write here. */
static bool prepare_directory(const char *directory, const char *id, problem *why)
{
    char probe[OS_PATH_SIZE];
    text_format(probe, sizeof probe, "%s/.%s.probe", directory, id);
    os_file *file = path_make_directories(directory) ? os_file_open(probe, OS_OPEN_CREATE_PRIVATE) : NULL;
    if (!file) {
        return problem_set_os(why, "cannot write in the directory %s", directory);
    }
    os_file_close(file);
    os_remove_file(probe);
    return true;
}

/* A snapshot left by an earlier run must be gone before this run can crash. */
static bool prepare_snapshot(const settings *s, problem *why)
{
    char directory[OS_PATH_SIZE];
    text_copy(directory, sizeof directory, s->snapshot_path);
    path_to_parent(directory);
    return prepare_directory(directory, s->id, why) &&
           (os_remove_file(s->snapshot_path) || os_error_kind_of(os_last_error()) == OS_ERROR_NOT_FOUND ||
            problem_set_os(why, "cannot replace the snapshot %s", s->snapshot_path));
}

static crashcam_result prepare(owner *o, const owner_request *request, settings *s, problem *why)
{
    if (!locate_recorder(request->recorder_path, o->recorder_path, sizeof o->recorder_path, why)) {
        return CRASHCAM_ERROR_RECORDER_NOT_FOUND;
    }
    if (!settings_new_id(s->id)) {
        problem_set_os(why, "cannot get random bytes for the recording's id");
        return CRASHCAM_ERROR_SYSTEM;
    }
    if (!prepare_directory(s->directory, s->id, why)) {
        return CRASHCAM_ERROR_DIRECTORY;
    }
    if (s->snapshot_path[0] && !prepare_snapshot(s, why)) {
        return CRASHCAM_ERROR_OPTION_SNAPSHOT_PATH;
    }
    o->channel = channel_create(s, why);
    return o->channel ? CRASHCAM_OK : CRASHCAM_ERROR_SYSTEM;
}

crashcam_result owner_create(const owner_request *request, owner **out, problem *why)
{
    owner *o = calloc(1, sizeof *o);
    settings *s = malloc(sizeof *s);
    os_monitor *monitor = os_monitor_create();
    crashcam_result result = CRASHCAM_ERROR_OUT_OF_MEMORY;
    if (o && s && monitor) {
        *s = *request->settings;
        result = prepare(o, request, s, why);
    }
    free(s);
    if (result != CRASHCAM_OK) {
        os_monitor_destroy(monitor);
        free(o);
        return result;
    }
    o->monitor = monitor;
    o->on_message = request->on_message;
    o->user = request->user;
    o->messages = queue_open(o->channel->messages);
    sealed_store(&o->channel->shared->upload_allowed, request->upload_allowed);
    *out = o;
    return CRASHCAM_OK;
}

channel *owner_channel(const owner *o)
{
    return o->channel;
}

static bool spawn_recorder(owner *o, problem *why)
{
    const char *arguments[] = {o->recorder_path, "record", NULL};
    return os_spawn_detached(arguments, o->channel->memory, &o->started) ||
           problem_set_os(why, "cannot start the recorder %s", o->recorder_path);
}

/* The recorder may have become another process than the one we started. */
static bool is_alive(const owner *o)
{
    channel_status status;
    return os_process_alive(o->started) ||
           (channel_read_status(o->channel, &status) && os_process_alive(status.recorder));
}

bool owner_recorder_alive(owner *o)
{
    os_monitor_enter(o->monitor);
    bool alive = is_alive(o);
    os_monitor_leave(o->monitor);
    return alive;
}

static void give_up(owner *o)
{
    channel_status status;
    channel_read_status(o->channel, &status);
    if (status.recorder.pid) {
        trouble_log(o->channel, CRASHCAM_LOG_ERROR,
                    "the recorder died %u times and is not started again; its footage is left for recovery",
                    o->restarts + 1);
    } else {
        trouble_log(o->channel, CRASHCAM_LOG_ERROR,
                    "the recorder %s ends as soon as it starts: run it with `doctor` to see why",
                    o->recorder_path);
    }
    o->failed = true;
    sealed_store(&o->channel->shared->off, 1);
    sealed_store(&o->channel->shared->supervision, CRASHCAM_STATE_FAILED);
}

static bool has_ended(owner *o)
{
    channel_status status;
    o->ended = o->ended || (channel_read_status(o->channel, &status) && status.state == CRASHCAM_STATE_ENDED);
    return o->ended;
}

static void look_after_recorder(owner *o)
{
    channel_layout *shared = o->channel->shared;
    uint64_t silent_ns = (uint64_t)os_now_ns() - atomic_load(&shared->recorder_beat_ns);
    /* Asked twice whether it has ended: it may have, properly, while we looked for it. */
    if (o->failed || has_ended(o) || silent_ns < LOOK_EVERY_MS * NS_PER_MS || is_alive(o) || has_ended(o)) {
        return;
    }
    if (o->restarts == OWNER_MOST_RESTARTS) {
        give_up(o);
        return;
    }
    sealed_store(&shared->restarts, ++o->restarts);
    sealed_store(&shared->supervision, CRASHCAM_STATE_RESTARTING);
    problem why;
    if (spawn_recorder(o, &why)) {
        problem_set(&why, "the recorder died and was started again (%u of %u)", o->restarts, OWNER_MOST_RESTARTS);
    }
    trouble_log(o->channel, CRASHCAM_LOG_ERROR, "%s", why.text);
}

static void pass_messages_on(owner *o)
{
    channel_message message;
    for (int count = 0; count < CHANNEL_MESSAGES && channel_next_message(&o->messages, &message); count++) {
        o->on_message(o->user, &message);
    }
}

static void supervise(void *argument)
{
    owner *o = argument;
    os_monitor_enter(o->monitor);
    while (!o->quitting) {
        os_monitor_wait(o->monitor, LOOK_EVERY_MS);
        if (!o->quitting) {
            look_after_recorder(o);
        }
        deputy_act(&o->deputy, o->channel, o->failed || o->ended);
        os_monitor_leave(o->monitor);
        pass_messages_on(o);
        os_monitor_enter(o->monitor);
    }
    os_monitor_leave(o->monitor);
    pass_messages_on(o);
}

crashcam_result owner_start(owner *o, problem *why)
{
    crashcam_result result = CRASHCAM_OK;
    os_monitor_enter(o->monitor);
    o->thread = os_thread_start("crashcam", supervise, o);
    if (!o->thread) {
        problem_set_os(why, "cannot start a thread");
        result = CRASHCAM_ERROR_SYSTEM;
    } else if (!spawn_recorder(o, why)) {
        o->failed = true;
        result = CRASHCAM_ERROR_RECORDER_FAILED;
    }
    os_monitor_leave(o->monitor);
    return result;
}

void owner_renew(owner *o)
{
    channel_status old;
    os_monitor_enter(o->monitor);
    channel_read_status(o->channel, &old);
    /* The old recorder has written its last status, and the new one has not started. */
    channel_status status = {
        .state = CRASHCAM_STATE_STARTING, .reports = old.reports, .saves_done = old.saves_done};
    text_copy(status.id, sizeof status.id, old.next_id);
    board_write(o->channel->shared->status, &status, sizeof status);
    atomic_store(&o->channel->shared->recorder_beat_ns, 0);
    o->ended = false;
    o->started = (os_process){0};
    /* If this fails, the supervisor tries again and says why. */
    spawn_recorder(o, NULL);
    os_monitor_leave(o->monitor);
}

static bool crash_is_pending(const channel *c)
{
    bool pending = false;
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        pending = pending || sealed_load(&c->shared->members[member].crashed, 0) == 1;
    }
    return pending;
}

void owner_stop(owner *o)
{
    channel *c = o->channel;
    sealed_store(&c->shared->stop, 1);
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
        deputy_remove_footage(c);
    }
}

void owner_destroy(owner *o)
{
    if (!o) {
        return;
    }
    os_monitor_enter(o->monitor);
    o->quitting = true;
    os_monitor_wake_all(o->monitor);
    os_monitor_leave(o->monitor);
    os_thread_join(o->thread);
    os_monitor_destroy(o->monitor);
    free(o);
}
