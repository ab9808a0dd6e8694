/* Watches the processes of a recording, and decides when and how it ends. */
#include "recorder/processes.h"

#include "channel/frames.h"
#include "recorder/idleness.h"

#include <stdlib.h>
#include <string.h>

/* A copy of a member, which a scribble on the channel cannot take from us. */
typedef struct watched_process {
    os_watch *watch; /* null: an empty place */
    member_identity identity;
    member_state state;
    int64_t ended_ns;
    os_end end;
    bool judged;
} watched_process;

struct processes {
    channel *channel;
    recorder_state *state;
    bool launched;
    os_watch *owner;
    queue_reader ends;
    followed_window holder;
    watched_process watched[CHANNEL_MEMBERS];
    os_end childs_end;
    idleness idleness;
    channel_ending last_game; /* the presenting process that last ended well */
};

processes *processes_open(channel *c, recorder_state *state)
{
    processes *p = calloc(1, sizeof *p);
    if (!p) {
        return NULL;
    }
    *p = (processes){
        .channel = c, .state = state, .launched = c->origin.settings.launched, .ends = queue_open(c->ends)};
    p->holder.member = CHANNEL_MEMBERS;
    p->last_game.end = state_status(state).game_end;
    os_watch *owner = os_watch_open(c->origin.owner);
    if (!owner) {
        free(p);
        return NULL;
    }
    if (p->launched) {
        p->owner = owner;
    } else {
        p->watched[0] =
            (watched_process){owner, {.process = c->origin.owner, .role = MEMBER_GAME}, .state = MEMBER_JOINED};
    }
    return p;
}

void processes_close(processes *p)
{
    for (size_t i = 0; p && i < CHANNEL_MEMBERS; i++) {
        os_watch_close(p->watched[i].watch);
    }
    if (p) {
        os_watch_close(p->owner);
    }
    free(p);
}

void processes_wait(processes *p, uint32_t timeout_ms)
{
    os_watch *watches[CHANNEL_MEMBERS + 1] = {p->owner};
    for (size_t i = 0; i < CHANNEL_MEMBERS; i++) {
        const watched_process *r = &p->watched[i];
        watches[i + 1] = r->watch;
        timeout_ms = r->ended_ns && !r->judged ? 1 : timeout_ms;
    }
    os_watch_wait(watches, COUNT_OF(watches), timeout_ms);
}

static void read_members(processes *p)
{
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        watched_process *r = &p->watched[member];
        member_identity identity;
        member_state state = channel_read_member(p->channel, member, &identity);
        if (state != MEMBER_FREE && !r->watch) {
            *r = (watched_process){.watch = os_watch_open(identity.process), .identity = identity};
        }
        if (state != MEMBER_FREE && r->identity.process.pid == identity.process.pid) {
            r->identity = identity;
            r->state = state;
        }
    }
    followed_window holder;
    if (channel_read_followed(p->channel, &holder) && p->watched[holder.member].watch) {
        p->holder = holder;
    }
    const watched_process *named = &p->watched[p->holder.member < CHANNEL_MEMBERS ? p->holder.member : 0];
    if (named->identity.program[0]) {
        state_set_program(p->state, named->identity.program);
    }
}

static void notice_ends(processes *p, int64_t now_ns)
{
    channel_end told;
    size_t size;
    for (int count = 0; count < CHANNEL_ENDS && queue_pop(&p->ends, now_ns, false, &told, &size); count++) {
        for (watched_process *r = p->watched; r < p->watched + CHANNEL_MEMBERS; r++) {
            if (size == sizeof told && r->watch && r->identity.process.pid == told.pid) {
                r->end = told.end;
            }
        }
    }
    for (watched_process *r = p->watched; r < p->watched + CHANNEL_MEMBERS; r++) {
        os_end end;
        if (r->watch && !r->judged && os_watch_ended(r->watch, &end)) {
            r->ended_ns = r->ended_ns ? r->ended_ns : now_ns;
            r->end = end.kind == OS_END_UNKNOWN ? r->end : end;
        }
    }
}

ending_kind processes_judge(os_end end, member_state state, bool launched)
{
    bool said_goodbye = state == MEMBER_LEFT || state == MEMBER_EXITING;
    if (state == MEMBER_REPORTED || end.kind == OS_END_INTERRUPTED || (!launched && state == MEMBER_LEFT)) {
        return ENDING_CLEAN;
    }
    if (end.kind == OS_END_FAULT || (end.kind == OS_END_UNKNOWN && !said_goodbye)) {
        return ENDING_CRASH;
    }
    if (launched && end.code == 0) {
        return ENDING_CLEAN;
    }
    /* On Windows an abort or a kill looks like an exit, but for the missing goodbye. */
    return os_fault_is_exit_code && !said_goodbye ? ENDING_CRASH : ENDING_EXIT;
}

static bool is_the_game(const processes *p, uint32_t member)
{
    return p->watched[member].identity.role == MEMBER_GAME || member == p->holder.member;
}

/* The status can come a moment after the end: from the system, or from `run`, if it is the one to reap. */
static bool awaits_status(const processes *p, const watched_process *r, int64_t now_ns)
{
    return r->end.kind == OS_END_UNKNOWN && now_ns - r->ended_ns < (p->launched ? 50 : 5) * NS_PER_MS;
}

static channel_ending judge_member(processes *p, uint32_t member)
{
    watched_process *r = &p->watched[member];
    channel_ending ending = {r->ended_ns, r->end, ENDING_NOT_YET, r->identity.process.pid};
    r->judged = true;
    frames_forget_member(p->channel, member);
    if (r->identity.role == MEMBER_CHILD) {
        p->childs_end = r->end;
    }
    if (!is_the_game(p, member) || r->state == MEMBER_REPORTED) {
        return ending;
    }
    ending.kind = processes_judge(r->end, r->state, p->launched);
    state_edit(p->state)->game_end = r->end;
    state_publish(p->state);
    /* Under `run` this may have been a launcher, whose game is still to come. */
    if (p->launched && ending.kind == ENDING_CLEAN) {
        p->last_game = ending;
        ending.kind = ENDING_NOT_YET;
    }
    return ending;
}

/* The holder's place is kept until another window has taken over, so that no newcomer inherits its number. */
static void clear_away(processes *p, uint32_t member)
{
    watched_process *r = &p->watched[member];
    if (member != p->holder.member) {
        os_watch_close(r->watch);
        *r = (watched_process){0};
        channel_set_member_state(p->channel, member, MEMBER_FREE);
    } else if (r->state != MEMBER_REPORTED && r->state != MEMBER_LEFT) {
        channel_set_member_state(p->channel, member, MEMBER_LEFT);
    }
}

static channel_ending finish(processes *p, os_end end, bool overrides, int64_t now_ns)
{
    bool games_counts = p->last_game.end.kind != OS_END_UNKNOWN && !overrides;
    channel_ending ending = {p->last_game.time_ns && !overrides ? p->last_game.time_ns : now_ns,
                             games_counts ? p->last_game.end : end, ENDING_CLEAN, 0};
    ending.kind = processes_judge(ending.end, MEMBER_EXITING, true);
    if (ending.kind == ENDING_CLEAN && p->channel->origin.settings.save_on_exit) {
        ending.kind = ENDING_EXIT;
    }
    return ending;
}

static channel_ending look_for_crash_report(const processes *p, int64_t now_ns)
{
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        const watched_process *r = &p->watched[member];
        channel_member *place = &p->channel->shared->members[member];
        if (r->watch && r->state != MEMBER_REPORTED && sealed_load(&place->crashed, 0) == 1) {
            uint32_t fault = sealed_load(&place->fault, 0);
            os_end end = fault                         ? (os_end){OS_END_FAULT, fault}
                         : r->end.kind == OS_END_FAULT ? r->end
                                                       : (os_end){0};
            return (channel_ending){now_ns, end, ENDING_CRASH, r->identity.process.pid};
        }
    }
    return (channel_ending){0};
}

/* One in another pid namespace never seems to end, so only its frames show that it lives. */
static bool can_be_watched(const processes *p, const watched_process *r)
{
    return r->identity.process.realm == p->channel->origin.owner.realm;
}

channel_ending processes_look(processes *p, int64_t now_ns)
{
    /* In this order: whatever a process wrote before it ended, or `run` saw before it finished, is then seen. */
    channel_finish finished;
    bool is_finished = p->launched && board_read(p->channel->shared->finish, &finished, sizeof finished);
    os_end owners_end;
    bool orphaned = p->owner && os_watch_ended(p->owner, &owners_end);
    read_members(p);
    notice_ends(p, now_ns);
    read_members(p);

    channel_ending ending = look_for_crash_report(p, now_ns);
    /* Before the ends: a game can stop from a destructor, after it has said that it is exiting. */
    if (ending.kind == ENDING_NOT_YET && sealed_load(&p->channel->shared->stop, 0) == 1) {
        return (channel_ending){.time_ns = now_ns, .kind = ENDING_CLEAN};
    }
    bool undecided = false;
    bool anyone_lives = false;
    bool presenting = idleness_look(&p->idleness, p->channel->shared->presents, now_ns) < 10 * NS_PER_SECOND;
    for (uint32_t member = 0; member < CHANNEL_MEMBERS && ending.kind == ENDING_NOT_YET; member++) {
        watched_process *r = &p->watched[member];
        anyone_lives = anyone_lives || (r->watch && !r->ended_ns && (can_be_watched(p, r) || presenting));
        if (r->ended_ns && !r->judged && awaits_status(p, r, now_ns)) {
            undecided = true;
        } else if (r->ended_ns && !r->judged) {
            ending = judge_member(p, member);
        }
        if (r->judged && ending.kind == ENDING_NOT_YET) {
            clear_away(p, member);
        }
    }
    if (ending.kind != ENDING_NOT_YET || undecided) {
        return ending;
    }
    if (is_finished) {
        finished.no_frames[sizeof finished.no_frames - 1] = '\0';
        state_explain_no_video(p->state, finished.no_frames, false);
        return finish(p, finished.end, finished.overrides, now_ns);
    }
    return orphaned && !anyone_lives ? finish(p, p->childs_end, false, now_ns) : ending;
}

void processes_mark_reported(processes *p, uint32_t pid)
{
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        if (p->watched[member].watch && p->watched[member].identity.process.pid == pid) {
            channel_set_member_state(p->channel, member, MEMBER_REPORTED);
        }
    }
}

bool processes_presenter(const processes *p, followed_window *holder, os_process *process)
{
    if (p->holder.member >= CHANNEL_MEMBERS) {
        return false;
    }
    const watched_process *r = &p->watched[p->holder.member];
    *holder = p->holder;
    *process = r->identity.process;
    return r->state == MEMBER_JOINED && !r->ended_ns;
}
