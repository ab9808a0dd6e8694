/* Watches the processes of a recording, and decides when and how it ends. */
#include "recorder/processes.h"

#include "channel/frames.h"
#include "channel/outside.h"
#include "channel/run.h"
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
    fault_watch *faults;
    bool launched;
    os_watch *owner;
    followed_window followed;
    watched_process watched[CHANNEL_MEMBERS];
    os_end childs_end;
    int64_t child_ended_ns, childs_fault_ns;
    uint32_t childs_pid;
    idleness idleness;
    channel_ending last_game; /* the presenting process that last ended well */
};

processes *processes_open(channel *c, recorder_state *state, fault_watch *faults)
{
    processes *p = calloc(1, sizeof *p);
    if (!p) {
        return NULL;
    }
    *p = (processes){.channel = c, .state = state, .faults = faults, .launched = channel_settings(c)->launched};
    p->followed.member = CHANNEL_MEMBERS;
    p->last_game.end = state_status(state).game_end;
    os_watch *owner = os_watch_open(channel_owner(c));
    if (!owner) {
        free(p);
        return NULL;
    }
    if (p->launched) {
        p->owner = owner;
    } else {
        p->watched[0] =
            (watched_process){owner, {.process = channel_owner(c), .role = MEMBER_GAME}, .state = MEMBER_JOINED};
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
        const watched_process *w = &p->watched[i];
        watches[i + 1] = w->watch;
        timeout_ms = w->ended_ns && !w->judged ? 1 : timeout_ms;
    }
    os_watch_wait(watches, COUNT_OF(watches), timeout_ms);
}

/* One in another pid namespace never seems to end, so only its frames show that it lives. */
static bool can_be_watched(const processes *p, const watched_process *w)
{
    return w->identity.process.realm == channel_owner(p->channel).realm;
}

static void read_members(processes *p)
{
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        watched_process *w = &p->watched[member];
        member_identity identity;
        member_state state = channel_read_member(p->channel, member, &identity);
        if (state != MEMBER_FREE && !w->watch) {
            *w = (watched_process){.watch = os_watch_open(identity.process), .identity = identity};
        }
        if (state != MEMBER_FREE && w->identity.process.pid == identity.process.pid) {
            w->identity = identity;
            w->state = state;
        }
        if (state != MEMBER_FREE && identity.role == MEMBER_GAME) {
            state_note_linked_game(p->state, os_now_ns());
        }
    }
    followed_window followed;
    if (channel_read_followed(p->channel, &followed) && p->watched[followed.member].watch) {
        p->followed = followed;
        /* Only the launcher's status will tell how this one ends, and an earlier window's must not outweigh it. */
        if (!can_be_watched(p, &p->watched[followed.member]) && p->last_game.end.kind != OS_END_UNKNOWN) {
            p->last_game = (channel_ending){0};
            state_set_game_end(p->state, p->last_game.end);
        }
    }
    const watched_process *named = &p->watched[p->followed.member < CHANNEL_MEMBERS ? p->followed.member : 0];
    if (named->identity.program[0] && !channel_settings(p->channel)->program_is_given) {
        state_set_program(p->state, named->identity.program);
    }
}

static void notice_ends(processes *p, int64_t now_ns)
{
    channel_end told;
    for (int count = 0; count < CHANNEL_ENDS && channel_next_end(p->channel, now_ns, &told); count++) {
        for (watched_process *w = p->watched; w < p->watched + CHANNEL_MEMBERS; w++) {
            if (w->watch && w->identity.process.pid == told.pid) {
                w->end = told.end;
            }
        }
    }
    for (watched_process *w = p->watched; w < p->watched + CHANNEL_MEMBERS; w++) {
        os_end end;
        if (w->watch && !w->judged && os_watch_ended(w->watch, &end)) {
            w->ended_ns = w->ended_ns ? w->ended_ns : now_ns;
            w->end = end.kind == OS_END_UNKNOWN ? w->end : end;
        }
    }
}

static bool is_the_game(const processes *p, uint32_t member)
{
    const watched_process *w = &p->watched[member];
    if (w->identity.role == MEMBER_WINDOW) {
        return w->state != MEMBER_LEFT && !channel_window_is_barred(p->channel);
    }
    return w->identity.role == MEMBER_GAME || member == p->followed.member;
}

/* The status can come a moment after the end: from the system, or from `run`, if it is the one to reap. */
static bool awaits_status(const processes *p, const watched_process *w, int64_t now_ns)
{
    return w->end.kind == OS_END_UNKNOWN && now_ns - w->ended_ns < (p->launched ? 50 : 5) * NS_PER_MS;
}

/* When it struck; 0 if no handler of ours saw it. */
static int64_t fault_of(const processes *p, const watched_process *w)
{
    return w->state == MEMBER_REPORTED ? 0 : fault_watch_cause(p->faults, w->identity.process, w->end);
}

/* A game that has named its fault may take seconds over a dump of its own. */
static int64_t date_crash(const processes *p, uint32_t member, int64_t seen_ns)
{
    const watched_process *w = &p->watched[member];
    int64_t fault_ns = fault_of(p, w);
    if (fault_ns) {
        return fault_ns;
    }
    int64_t told_ns = channel_told_fault_ns(p->channel, member, w->identity.process.pid);
    bool went_on = channel_last_present_ns(p->channel) >= told_ns;
    return channel_member_fault(p->channel, member) && !went_on && told_ns < seen_ns ? told_ns : seen_ns;
}

static channel_ending judge_member(processes *p, uint32_t member)
{
    watched_process *w = &p->watched[member];
    channel_ending ending = {w->ended_ns, w->end, ENDING_NOT_YET, w->identity.process.pid};
    w->judged = true;
    frames_forget_member(p->channel, member);
    if (w->identity.role == MEMBER_CHILD) {
        p->childs_end = w->end;
        p->childs_pid = w->identity.process.pid;
        p->child_ended_ns = w->ended_ns;
        p->childs_fault_ns = fault_of(p, w);
    }
    if (!is_the_game(p, member) || w->state == MEMBER_REPORTED) {
        return ending;
    }
    /* One that is only watched from outside has no way to say goodbye. */
    member_state state = w->identity.role == MEMBER_WINDOW ? MEMBER_EXITING : w->state;
    ending.kind = fault_of(p, w) ? ENDING_CRASH : ending_of_process(w->end, state, p->launched);
    ending.time_ns = ending.kind == ENDING_CRASH ? date_crash(p, member, w->ended_ns) : w->ended_ns;
    state_set_game_end(p->state, w->end);
    /* Under `run` this may have been a launcher, whose game is still to come. */
    if (p->launched && ending.kind == ENDING_CLEAN) {
        p->last_game = ending;
        ending.kind = ENDING_NOT_YET;
    }
    return ending;
}

/* The followed window's place is kept until another window has taken over, so that no newcomer inherits its
 * number. */
static void clear_away(processes *p, uint32_t member)
{
    watched_process *w = &p->watched[member];
    if (member != p->followed.member) {
        os_watch_close(w->watch);
        *w = (watched_process){0};
        channel_set_member_state(p->channel, member, MEMBER_FREE);
    } else if (w->state != MEMBER_REPORTED && w->state != MEMBER_LEFT) {
        channel_set_member_state(p->channel, member, MEMBER_LEFT);
    }
}

/* Of a game that died before its first frame, and so is known only as the child or as one of its descendants. */
static int64_t fault_of_run(const processes *p, const run_verdict *verdict, int64_t now_ns)
{
    if (verdict->witness == WITNESS_GAME) {
        return 0;
    }
    if (verdict->witness == WITNESS_CHILD && p->childs_fault_ns) {
        return p->childs_fault_ns;
    }
    bool may_have_left_one = p->child_ended_ns && os_end_status(p->childs_end) == 0;
    return fault_watch_strangers_cause(p->faults, os_end_status(verdict->end),
                                       may_have_left_one ? p->child_ended_ns : INT64_MAX, now_ns);
}

static channel_ending finish(const processes *p, const channel_finish *told, int64_t now_ns)
{
    run_facts facts = {
        .child = told->end, .game = p->last_game.end, .save_on_exit = channel_settings(p->channel)->save_on_exit};
    if (told->is_stragglers) {
        facts.child = (os_end){OS_END_EXITED, 0};
        facts.straggler = told->end;
    }
    run_verdict verdict = ending_of_run(&facts);
    int64_t fault_ns = fault_of_run(p, &verdict, now_ns);
    if (fault_ns) {
        return (channel_ending){fault_ns, verdict.end, ENDING_CRASH,
                                fault_ns == p->childs_fault_ns ? p->childs_pid : 0};
    }
    bool ended_with_the_game = p->last_game.time_ns && verdict.witness != WITNESS_STRAGGLER;
    return (channel_ending){ended_with_the_game ? p->last_game.time_ns : now_ns, verdict.end, verdict.kind, 0};
}

static channel_ending look_for_crash_report(const processes *p, int64_t now_ns)
{
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        const watched_process *w = &p->watched[member];
        if (w->watch && w->state != MEMBER_REPORTED && channel_member_crashed(p->channel, member)) {
            uint32_t fault = channel_member_fault(p->channel, member);
            os_end end = fault                         ? (os_end){OS_END_FAULT, fault}
                         : w->end.kind == OS_END_FAULT ? w->end
                                                       : (os_end){0};
            return (channel_ending){date_crash(p, member, now_ns), end, ENDING_CRASH, w->identity.process.pid};
        }
    }
    return (channel_ending){0};
}

/* A fault handler that shuts the game down in good order stops the recording too. */
static channel_ending stop(const processes *p, int64_t now_ns)
{
    int64_t fault_ns =
        p->launched ? 0 : fault_watch_cause(p->faults, channel_owner(p->channel), (os_end){OS_END_EXITED, 0});
    return fault_ns ? (channel_ending){fault_ns, .kind = ENDING_CRASH, .pid = channel_owner(p->channel).pid}
                    : (channel_ending){now_ns, .kind = ENDING_CLEAN};
}

channel_ending processes_look(processes *p, int64_t now_ns)
{
    /* In this order: whatever a process wrote before it ended, or `run` saw before it finished, is then seen. */
    channel_finish finished;
    bool is_finished = p->launched && channel_read_finish(p->channel, &finished);
    os_end owners_end;
    bool orphaned = p->owner && os_watch_ended(p->owner, &owners_end);
    bool stop_is_asked = channel_stop_is_asked(p->channel);
    read_members(p);
    notice_ends(p, now_ns);
    read_members(p);
    fault_watch_look(p->faults, now_ns);

    channel_ending ending = look_for_crash_report(p, now_ns);
    /* Before the ends: a game can stop from a destructor, after it has said that it is exiting. */
    if (ending.kind == ENDING_NOT_YET && stop_is_asked) {
        return stop(p, now_ns);
    }
    bool undecided = false;
    bool anyone_lives = false;
    bool presenting = idleness_look(&p->idleness, channel_presents(p->channel), now_ns) < 10 * NS_PER_SECOND;
    for (uint32_t member = 0; member < CHANNEL_MEMBERS && ending.kind == ENDING_NOT_YET; member++) {
        watched_process *w = &p->watched[member];
        anyone_lives = anyone_lives || (w->watch && !w->ended_ns && (can_be_watched(p, w) || presenting));
        if (w->ended_ns && !w->judged && awaits_status(p, w, now_ns)) {
            undecided = true;
        } else if (w->ended_ns && !w->judged) {
            ending = judge_member(p, member);
        }
        if (w->judged && ending.kind == ENDING_NOT_YET) {
            clear_away(p, member);
        }
    }
    if (ending.kind != ENDING_NOT_YET || undecided) {
        return ending;
    }
    if (is_finished) {
        state_explain_no_video(p->state, finished.no_frames, false);
        return finish(p, &finished, now_ns);
    }
    return orphaned && !anyone_lives ? finish(p, &(channel_finish){.end = p->childs_end}, now_ns) : ending;
}

void processes_mark_reported(processes *p, uint32_t pid)
{
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        if (p->watched[member].watch && p->watched[member].identity.process.pid == pid) {
            channel_set_member_state(p->channel, member, MEMBER_REPORTED);
        }
    }
}

standing_fault processes_standing_fault(const processes *p, uint32_t *pid)
{
    const watched_process *w = &p->watched[p->followed.member % CHANNEL_MEMBERS];
    if (p->followed.member >= CHANNEL_MEMBERS || w->ended_ns || w->state == MEMBER_REPORTED) {
        return (standing_fault){0};
    }
    *pid = w->identity.process.pid;
    return fault_watch_standing(p->faults, w->identity.process);
}

bool processes_presenter(const processes *p, followed_window *followed, os_process *process)
{
    if (p->followed.member >= CHANNEL_MEMBERS) {
        return false;
    }
    const watched_process *w = &p->watched[p->followed.member];
    *followed = p->followed;
    *process = w->identity.process;
    return w->state == MEMBER_JOINED && !w->ended_ns;
}
