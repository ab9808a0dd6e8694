/* The beginning and the end of a recording, in the game. */
#include "client/client.h"

#include "channel/outside.h"
#include "channel/status.h"
#include "client/find_run.h"
#include "fault/fault.h"
#include "os/files.h"
#include "sink/privacy.h"
#include "store/dsn.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_OPTIONS_SIZE = offsetof(crashcam_options, log_user_data) + sizeof(void *) };

/* Kept off the stack, which in a game may be a small one. */
typedef struct beginning {
    crashcam_options options;
    settings settings;
    problem why;
} beginning;

const char *crashcam_version(void)
{
    return CRASHCAM_VERSION;
}

const char *crashcam_id(const crashcam *cam)
{
    return cam ? cam->id : "";
}

static void destroy(crashcam *cam)
{
    client_close_privacy(cam);
    pixels_converter_destroy(cam->converter);
    channel_close(cam->sink.channel);
    free(cam);
}

/* Looks at the others in a recording of `crashcam run`. One in another pid namespace cannot be seen to die. */
static void look_around(const channel *c, os_process self, bool *a_game_lives, bool *a_death_is_unseen)
{
    *a_game_lives = *a_death_is_unseen = false;
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        member_identity other;
        member_state state = channel_read_member(c, member, &other);
        if (state != MEMBER_FREE && state != MEMBER_LEFT && other.role != MEMBER_CHILD) {
            bool lives = other.process.realm != self.realm || os_process_alive(other.process);
            *a_game_lives = *a_game_lives || (lives && other.role == MEMBER_GAME);
            *a_death_is_unseen = *a_death_is_unseen || (!lives && state != MEMBER_REPORTED);
        }
    }
}

/* A launcher can start its game again at once. The newcomer then belongs to the next recording, with its id, and
 * is not bound by the pause, masks and consent of the dead. Returns whether it is the only game now. */
static bool succeed_the_dead(crashcam *cam, os_process self)
{
    enum { PATIENCE_MS = 250 };
    bool a_game_lives = true;
    bool a_death_is_unseen = false;
    int64_t deadline_ns = os_now_ns() + PATIENCE_MS * NS_PER_MS;
    while (channel_settings(cam->sink.channel)->launched) {
        look_around(cam->sink.channel, self, &a_game_lives, &a_death_is_unseen);
        /* A hook joins on the render thread, and has no use for the id. */
        if (!a_death_is_unseen || cam->sink.passive || os_now_ns() > deadline_ns) {
            break;
        }
        os_sleep_ms(1);
    }
    channel_status status;
    channel_read_status(cam->sink.channel, &status);
    text_copy(cam->id, sizeof cam->id, status.ending.kind == ENDING_NOT_YET ? status.id : status.next_id);
    if (!cam->sink.passive && !a_game_lives) {
        privacy_reset(cam->sink.channel);
    }
    return !a_game_lives && !a_death_is_unseen;
}

static void name_program(const char *given, member_identity *identity)
{
    char path[OS_PATH_SIZE];
    const char *name = given && given[0] ? given : os_program_path(path, sizeof path) ? path_base_name(path) : "";
    text_copy_utf8(identity->program, sizeof identity->program, name, strlen(name));
}

static crashcam_result set_up(crashcam *cam, channel *c, bool passive)
{
    sink_init(&cam->sink, c, passive, destroy);
    cam->sink.yielded = passive && channel_settings(c)->capture == SETTINGS_CAPTURE_WINDOW;
    cam->converter = pixels_converter_create(cam->sink.canvas);
    return cam->converter ? CRASHCAM_OK : CRASHCAM_ERROR_OUT_OF_MEMORY;
}

static crashcam_result become_member(crashcam *cam, const char *program)
{
    channel *c = cam->sink.channel;
    member_identity identity = {.process = os_this_process(),
                                .role = cam->sink.passive ? MEMBER_HOOK : MEMBER_GAME};
    name_program(program, &identity);
    cam->sink.member = channel_join(c, &identity);
    if (cam->sink.member == CHANNEL_MEMBERS) {
        return CRASHCAM_ERROR_LIMIT;
    }
    if (!registry_add(cam)) {
        channel_leave(c, cam->sink.member, MEMBER_LEFT);
        return CRASHCAM_ERROR_LIMIT;
    }
    return CRASHCAM_OK;
}

static crashcam_result take_part(crashcam *cam, channel *c, const crashcam_options *options, bool passive)
{
    crashcam_result result = set_up(cam, c, passive);
    bool is_only_game = succeed_the_dead(cam, os_this_process());
    /* Before it is a member, since the recorder takes a member's consent as said; and a hold counts even if the
     * start then fails. */
    if (!passive) {
        channel_bar_window(c);
        client_open_privacy(cam, options->hold_uploads, is_only_game && !channel_is_older(c));
    } else if (options->hold_uploads) {
        channel_set_upload_allowed(c, false, false);
    }
    return result == CRASHCAM_OK ? become_member(cam, options->program) : result;
}

crashcam_result client_attach(channel *c, bool passive, const char *program, crashcam **out)
{
    crashcam *cam = calloc(1, sizeof *cam);
    if (!cam) {
        channel_close(c);
        return CRASHCAM_ERROR_OUT_OF_MEMORY;
    }
    crashcam_result result = set_up(cam, c, passive);
    result = result == CRASHCAM_OK ? become_member(cam, program) : result;
    if (result != CRASHCAM_OK) {
        destroy(cam);
        return result;
    }
    *out = cam;
    return CRASHCAM_OK;
}

typedef struct log_line {
    const crashcam *cam;
    uint32_t level;
    char text[OS_PATH_SIZE + sizeof((channel_message *)0)->text];
} log_line;

static void call_back(void *argument)
{
    const log_line *line = argument;
    os_thread_admit_collectors();
    line->cam->log_callback(line->cam->log_user_data, line->level, line->text);
}

/* On a thread that then ends. A managed runtime adopts a thread that calls into it, and Mono waits for ever, at an
 * exit, for one that never calls again. */
static void pass_to_callback(void *user, const channel_message *message)
{
    log_line line = {.cam = user, .level = message->level};
    if (!line.cam->log_callback) {
        return;
    }
    channel_spell_message(message, channel_settings(line.cam->sink.channel)->directory, line.text,
                          sizeof line.text);
    os_thread *thread = os_thread_start("crashcam-log", call_back, &line);
    if (!thread) {
        call_back(&line);
    }
    os_thread_join(thread);
}

static crashcam_result start_own(beginning *b, crashcam *cam)
{
    crashcam_result result = settings_from_options(&b->options, &b->settings);
    if (result == CRASHCAM_ERROR_OPTION_SENTRY_DSN) {
        dsn_check(b->options.sentry_dsn, &b->why);
    }
    supervisor_request request = {.settings = &b->settings,
                                  .recorder_path = b->options.recorder_path,
                                  .upload_allowed = !b->options.hold_uploads,
                                  .on_message = pass_to_callback,
                                  .user = cam};
    if (result != CRASHCAM_OK ||
        (result = supervisor_create(&request, &cam->supervisor, &b->why)) != CRASHCAM_OK) {
        return result;
    }
    result = take_part(cam, supervisor_channel(cam->supervisor), &b->options, false);
    return result == CRASHCAM_OK ? supervisor_start(cam->supervisor, &b->why) : result;
}

static crashcam_result join_run(beginning *b, crashcam *cam, channel *c)
{
    if (channel_is_older(c) && !b->options.passive && cam->log_callback) {
        cam->log_callback(cam->log_user_data, CRASHCAM_LOG_WARNING,
                          "`crashcam run` is an older version: " SUPERVISOR_OLDER_LACKS);
    }
    return take_part(cam, c, &b->options, b->options.passive);
}

static crashcam_result begin(beginning *b, crashcam *cam)
{
    cam->log_callback = b->options.log_callback;
    cam->log_user_data = b->options.log_user_data;
    channel *joined = NULL;
    run_search search = find_run(&joined, &b->why);
    if (search != RUN_NONE) {
        return search == RUN_FOUND ? join_run(b, cam, joined) : CRASHCAM_ERROR_SYSTEM;
    }
    b->why.text[0] = '\0';
    return b->options.passive ? CRASHCAM_OFF : start_own(b, cam);
}

/* A hook has a way of its own, which does not wait for a first frame. */
static void watch_for_faults(crashcam *cam)
{
    if (!channel_settings(cam->sink.channel)->stacks) {
        return;
    }
    if (cam->sink.passive) {
        fault_remind_hook();
        return;
    }
    fault_start(cam->sink.channel);
    if (cam->supervisor) {
        fault_admit_reader(supervisor_recorder(cam->supervisor));
    }
}

crashcam_result crashcam_prepare_thread(crashcam *cam)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    return !channel_settings(cam->sink.channel)->stacks || fault_prepare_thread() ? CRASHCAM_OK
                                                                                  : CRASHCAM_ERROR_SYSTEM;
}

static crashcam_result start(const crashcam_options *options, crashcam **out)
{
    if (!out) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    *out = NULL;
    crashcam_options known;
    crashcam_result result = sink_read_struct(&known, sizeof known, FIRST_OPTIONS_SIZE, options);
    if (settings_switched_off()) {
        return CRASHCAM_OFF;
    }
    if (result != CRASHCAM_OK || known.reserved_pointer) {
        return result != CRASHCAM_OK ? result : CRASHCAM_ERROR_UNKNOWN_FIELD;
    }
    beginning *b = calloc(1, sizeof *b);
    crashcam *cam = b ? calloc(1, sizeof *cam) : NULL;
    result = CRASHCAM_ERROR_OUT_OF_MEMORY;
    if (cam) {
        b->options = known;
        result = begin(b, cam);
    }
    if (result == CRASHCAM_OK) {
        watch_for_faults(cam);
        *out = cam;
    } else if (cam) {
        registry_remove(cam);
        client_close_privacy(cam);
        supervisor_destroy(cam->supervisor);
        destroy(cam);
    }
    if (result > CRASHCAM_OFF && known.log_callback) {
        known.log_callback(known.log_user_data, CRASHCAM_LOG_ERROR,
                           b && b->why.text[0] ? b->why.text : crashcam_result_string(result));
    }
    free(b);
    return result;
}

static bool asks_to_be_passive(const crashcam_options *options)
{
    crashcam_options known;
    return sink_read_struct(&known, sizeof known, FIRST_OPTIONS_SIZE, options) == CRASHCAM_OK && known.passive;
}

crashcam_result crashcam_start(const crashcam_options *options, crashcam **out)
{
    crashcam_result result = start(options, out);
    if (result > CRASHCAM_OFF && !asks_to_be_passive(options)) {
        sink_stop_hooks();
    }
    /* A game that has not joined still has masks that nobody outside it knows. */
    if (result != CRASHCAM_OK && !asks_to_be_passive(options)) {
        channel_bar_window_of_run();
    }
    return result;
}

void crashcam_stop(crashcam *cam)
{
    if (!cam || cam->sink.pid != os_pid()) {
        return;
    }
    registry_remove(cam);
    fault_stop(cam->sink.channel);
    cam->sink.stopped = true;
    channel_leave(cam->sink.channel, cam->sink.member, MEMBER_LEFT);
    client_close_privacy(cam);
    if (cam->supervisor) {
        supervisor_stop(cam->supervisor);
        supervisor_destroy(cam->supervisor);
    }
    sink_release(cam);
}
