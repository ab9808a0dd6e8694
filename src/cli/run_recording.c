/* The recording that `crashcam run` owns: its start, its state, and the recordings that follow it. */
#include "cli/run_recording.h"

#include "channel/members.h"
#include "channel/outer_run.h"
#include "channel/run.h"
#include "channel/tables.h"
#include "report/gist.h"
#include "report/read.h"
#include "store/paths.h"

#include <string.h>

enum {
    ENCODER_PATIENCE_MS = 3000, /* before the game starts without it */
    MOVE_PATIENCE_MS = 5000     /* for the report of a game that has just died */
};

/* Once for each report, though a hang's is named again at its end. */
static void say_gist(run *r, const char *name)
{
    char folder[OS_PATH_SIZE];
    if (strcmp(name, r->last_report) == 0 ||
        !text_format(folder, sizeof folder, "%s/" REPORT_FOLDERS "/%s", r->flags.settings.directory, name)) {
        return;
    }
    text_copy(r->last_report, sizeof r->last_report, name);
    cJSON *report = report_read(folder, NULL);
    report_gist gist;
    gist_of(report, &gist);
    cJSON_Delete(report);
    if (gist.frame_count > 0) {
        cli_say("%s", gist.title);
    }
    for (size_t i = 0; i < gist.frame_count; i++) {
        cli_say("    %s", gist.frames[i]);
    }
}

static void on_message(void *user, const channel_message *message)
{
    run *r = user;
    if (message->folder[0]) {
        say_gist(r, message->folder);
    }
    char line[OS_PATH_SIZE + sizeof message->text];
    if (message->level != CRASHCAM_LOG_INFO || message->folder[0] || r->flags.verbose) {
        channel_spell_message(message, r->flags.directory, line, sizeof line);
        cli_say("%s", line);
    }
}

uint32_t run_read_state(run *r)
{
    channel_status status;
    if (channel_read_status(r->channel, &status)) {
        r->status = status;
        /* As a fault handler can, even 0. Without a pid the status may be only a launcher's. */
        bool chose_its_status = status.ending.end.kind == OS_END_EXITED && status.ending.pid != 0;
        r->facts.crashed = r->facts.crashed || (status.ending.kind == ENDING_CRASH && !chose_its_status);
    }
    return channel_state(r->channel, &r->status, os_now_ns());
}

static bool post_context(run *r, problem *why)
{
    for (size_t i = 0; i < r->flags.attachments.count; i++) {
        if (tables_attach(r->channel, r->flags.attachments.items[i]) != CRASHCAM_OK) {
            return problem_set(why, "--attach %.200s is too long", r->flags.attachments.items[i]);
        }
    }
    for (size_t i = 0; i < r->flags.tags.count; i++) {
        const char *tag = r->flags.tags.items[i];
        char key[CRASHCAM_MAX_TAG_KEY + 1];
        text_copy_utf8(key, sizeof key, tag, strcspn(tag, "="));
        tables_set_tag(r->channel, key, strchr(tag, '=') + 1);
    }
    if (r->flags.log) {
        r->output.channel = r->channel;
        r->output.monitor = os_monitor_create();
        channel_give_output(r->channel, 0);
    }
    if (r->output.trigger && !log_trigger_start(r->output.trigger, r->channel)) {
        return problem_set_os(why, "cannot start a thread for --save-on-log");
    }
    return !r->flags.log || r->output.monitor || problem_set(why, "out of memory");
}

/* A run inside another keeps the outer one's masks, beside its own. */
static bool inherit_masks(settings *s, problem *why)
{
    problem obstacle = {"it has ended"};
    outer_run outer = channel_find_outer_run(&obstacle);
    if (!outer.channel) {
        return !outer.masked ||
               problem_set(why,
                           "the game is not started, as the masks of the `crashcam run` around this one "
                           "cannot be read: %s",
                           obstacle.text);
    }
    const settings *outers = channel_settings(outer.channel);
    bool fit = s->mask_count + outers->mask_count <= CRASHCAM_MAX_MASKS;
    for (uint32_t i = 0; fit && i < outers->mask_count; i++) {
        s->masks[s->mask_count++] = outers->masks[i];
    }
    channel_close(outer.channel);
    return fit || problem_set(why, "with those of the `crashcam run` around this one there are more than %d masks",
                              CRASHCAM_MAX_MASKS);
}

bool run_start_recording(run *r, problem *why)
{
    const run_list *patterns = &r->flags.log_patterns;
    if (patterns->count > 0 && !(r->output.trigger = log_trigger_create(patterns->items, patterns->count, why))) {
        return false;
    }
    if (!inherit_masks(&r->flags.settings, why)) {
        return false;
    }
    char recorder[OS_PATH_SIZE];
    if (!os_get_environment("CRASHCAM_RECORDER", recorder, sizeof recorder) &&
        !os_program_path(recorder, sizeof recorder)) {
        return problem_set_os(why, "cannot find this program's own file");
    }
    supervisor_request request = {&r->flags.settings, recorder, true, on_message, r};
    problem_set(why, "out of memory");
    if (supervisor_create(&request, &r->supervisor, why) != CRASHCAM_OK) {
        return false;
    }
    r->channel = supervisor_channel(r->supervisor);
    if (!post_context(r, why) || supervisor_start(r->supervisor, why) != CRASHCAM_OK) {
        return false;
    }
    /* Here nobody is waiting for a frame yet, so even the game's first ones can find the encoder ready. */
    int64_t deadline_ns = os_now_ns() + ENCODER_PATIENCE_MS * NS_PER_MS;
    uint32_t state;
    while (((state = run_read_state(r)) == CRASHCAM_STATE_STARTING || state == CRASHCAM_STATE_RESTARTING) &&
           os_now_ns() < deadline_ns) {
        os_sleep_ms(2);
    }
    return state != CRASHCAM_STATE_FAILED || problem_set(why, "the game is not started, as it cannot be recorded");
}

void run_renew(run *r)
{
    r->facts.renewed = true;
    r->facts.earlier_game = r->status.game_end;
    supervisor_renew(r->supervisor);
    run_read_state(r);
}

typedef struct attendance {
    bool linked_game_lives, death_is_unseen;
} attendance;

static attendance take_attendance(const run *r)
{
    attendance seen = {0};
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        member_identity other;
        if (channel_read_member(r->channel, member, &other) == MEMBER_JOINED && other.role != MEMBER_CHILD) {
            bool lives = other.process.realm != channel_owner(r->channel).realm || os_process_alive(other.process);
            seen.linked_game_lives = seen.linked_game_lives || (lives && other.role == MEMBER_GAME);
            seen.death_is_unseen = seen.death_is_unseen || !lives;
        }
    }
    return seen;
}

/* A stop would come before a death that the recorder has yet to see, and cost its report. */
static uint32_t await_calm(run *r)
{
    int64_t deadline_ns = os_now_ns() + MOVE_PATIENCE_MS * NS_PER_MS;
    for (;; os_sleep_ms(2)) {
        bool death_is_unseen = take_attendance(r).death_is_unseen;
        uint32_t state = run_read_state(r);
        if (state == CRASHCAM_STATE_ENDED || (!death_is_unseen && r->status.ending.kind == ENDING_NOT_YET)) {
            return state;
        }
        if (os_now_ns() > deadline_ns) {
            return CRASHCAM_STATE_STALLED;
        }
    }
}

/* The channel starts in a System V segment, the only memory that a game of the first release can open from
 * Steam's container. Only a memfd can be handed into an IPC namespace, and a recorder cannot change its memory. So
 * the recording ends here and the next begins. What was on the screen until now was a launcher. */
bool run_move_for_sandbox(void *user, problem *why)
{
    run *r = user;
    if (r->unmovable.text[0]) {
        *why = r->unmovable;
        return false;
    }
    if (take_attendance(r).linked_game_lives) {
        return problem_set(why, "it is recording another game, outside this one's IPC namespace");
    }
    uint32_t state = r->is_finishing ? CRASHCAM_STATE_FAILED : await_calm(r);
    if (state == CRASHCAM_STATE_FAILED || state == CRASHCAM_STATE_STALLED) {
        return problem_set(why, "its recorder has stopped");
    }
    supervisor_stop(r->supervisor);
    if (run_read_state(r) != CRASHCAM_STATE_ENDED) {
        return problem_set(why, "its recorder does not answer");
    }
    bool moved = channel_move_for_sandbox(r->channel);
    if (!moved) {
        problem_set_os(&r->unmovable, "it cannot make shared memory for a sandbox");
        *why = r->unmovable;
    }
    run_renew(r);
    /* From here on the launcher's status is news of the game in the sandbox, and may be all that we get. */
    r->facts.renewed = r->facts.renewed && !moved;
    return moved;
}
