/* Watches the processes of a recording, and decides when and how it ends. */
#include "recorder/family.h"

#include "channel/frames.h"
#include "recorder/idleness.h"

#include <stdlib.h>
#include <string.h>

/* A copy of a member, which a scribble on the channel cannot take from us. */
typedef struct relative {
    os_watch *watch; /* null: an empty place */
    member_identity identity;
    member_state state;
    int64_t ended_ns;
    os_end end;
    bool judged;
} relative;

struct family {
    channel *channel;
    ledger *ledger;
    bool launched;
    os_watch *owner;
    queue_reader ends;
    channel_holder holder;
    relative relatives[CHANNEL_MEMBERS];
    os_end childs_end;
    idleness idleness;
    channel_ending last_game; /* the presenting process that last ended well */
};

family *family_open(channel *c, ledger *l)
{
    family *f = calloc(1, sizeof *f);
    if (!f) {
        return NULL;
    }
    *f = (family){.channel = c, .ledger = l, .launched = c->origin.settings.launched, .ends = queue_open(c->ends)};
    f->holder.member = CHANNEL_MEMBERS;
    f->last_game.end = ledger_status(l).game_end;
    os_watch *owner = os_watch_open(c->origin.owner);
    if (!owner) {
        free(f);
        return NULL;
    }
    if (f->launched) {
        f->owner = owner;
    } else {
        f->relatives[0] =
            (relative){owner, {.process = c->origin.owner, .role = MEMBER_GAME}, .state = MEMBER_JOINED};
    }
    return f;
}

void family_close(family *f)
{
    for (size_t i = 0; f && i < CHANNEL_MEMBERS; i++) {
        os_watch_close(f->relatives[i].watch);
    }
    if (f) {
        os_watch_close(f->owner);
    }
    free(f);
}

void family_wait(family *f, uint32_t timeout_ms)
{
    os_watch *watches[CHANNEL_MEMBERS + 1] = {f->owner};
    for (size_t i = 0; i < CHANNEL_MEMBERS; i++) {
        const relative *r = &f->relatives[i];
        watches[i + 1] = r->watch;
        timeout_ms = r->ended_ns && !r->judged ? 1 : timeout_ms;
    }
    os_watch_wait(watches, COUNT_OF(watches), timeout_ms);
}

static void read_members(family *f)
{
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        relative *r = &f->relatives[member];
        member_identity identity;
        member_state state = channel_read_member(f->channel, member, &identity);
        if (state != MEMBER_FREE && !r->watch) {
            *r = (relative){.watch = os_watch_open(identity.process), .identity = identity};
        }
        if (state != MEMBER_FREE && r->identity.process.pid == identity.process.pid) {
            r->identity = identity;
            r->state = state;
        }
    }
    channel_holder holder;
    if (channel_read_holder(f->channel, &holder) && f->relatives[holder.member].watch) {
        f->holder = holder;
    }
    const relative *named = &f->relatives[f->holder.member < CHANNEL_MEMBERS ? f->holder.member : 0];
    if (named->identity.program[0]) {
        ledger_set_program(f->ledger, named->identity.program);
    }
}

static void notice_ends(family *f, int64_t now_ns)
{
    channel_end told;
    size_t size;
    for (int count = 0; count < CHANNEL_ENDS && queue_pop(&f->ends, now_ns, false, &told, &size); count++) {
        for (relative *r = f->relatives; r < f->relatives + CHANNEL_MEMBERS; r++) {
            if (size == sizeof told && r->watch && r->identity.process.pid == told.pid) {
                r->end = told.end;
            }
        }
    }
    for (relative *r = f->relatives; r < f->relatives + CHANNEL_MEMBERS; r++) {
        os_end end;
        if (r->watch && !r->judged && os_watch_ended(r->watch, &end)) {
            r->ended_ns = r->ended_ns ? r->ended_ns : now_ns;
            r->end = end.kind == OS_END_UNKNOWN ? r->end : end;
        }
    }
}

ending_kind family_judge(os_end end, member_state state, bool launched)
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

static bool is_the_game(const family *f, uint32_t member)
{
    return f->relatives[member].identity.role == MEMBER_GAME || member == f->holder.member;
}

/* The status can come a moment after the end: from the system, or from `run`, if it is the one to reap. */
static bool awaits_status(const family *f, const relative *r, int64_t now_ns)
{
    return r->end.kind == OS_END_UNKNOWN && now_ns - r->ended_ns < (f->launched ? 50 : 5) * NS_PER_MS;
}

static channel_ending judge_member(family *f, uint32_t member)
{
    relative *r = &f->relatives[member];
    channel_ending ending = {r->ended_ns, r->end, ENDING_NOT_YET, r->identity.process.pid};
    r->judged = true;
    frames_forget_member(f->channel, member);
    if (r->identity.role == MEMBER_CHILD) {
        f->childs_end = r->end;
    }
    if (!is_the_game(f, member) || r->state == MEMBER_REPORTED) {
        return ending;
    }
    ending.kind = family_judge(r->end, r->state, f->launched);
    ledger_edit(f->ledger)->game_end = r->end;
    ledger_publish(f->ledger);
    /* Under `run` this may have been a launcher, whose game is still to come. */
    if (f->launched && ending.kind == ENDING_CLEAN) {
        f->last_game = ending;
        ending.kind = ENDING_NOT_YET;
    }
    return ending;
}

/* The holder's place is kept until another window has taken over, so that no newcomer inherits its number. */
static void clear_away(family *f, uint32_t member)
{
    relative *r = &f->relatives[member];
    if (member != f->holder.member) {
        os_watch_close(r->watch);
        *r = (relative){0};
        channel_set_member_state(f->channel, member, MEMBER_FREE);
    } else if (r->state != MEMBER_REPORTED && r->state != MEMBER_LEFT) {
        channel_set_member_state(f->channel, member, MEMBER_LEFT);
    }
}

static channel_ending finish(family *f, os_end end, bool overrides, int64_t now_ns)
{
    bool games_counts = f->last_game.end.kind != OS_END_UNKNOWN && !overrides;
    channel_ending ending = {f->last_game.time_ns && !overrides ? f->last_game.time_ns : now_ns,
                             games_counts ? f->last_game.end : end, ENDING_CLEAN, 0};
    ending.kind = family_judge(ending.end, MEMBER_EXITING, true);
    if (ending.kind == ENDING_CLEAN && f->channel->origin.settings.save_on_exit) {
        ending.kind = ENDING_EXIT;
    }
    return ending;
}

static channel_ending look_for_crash_report(const family *f, int64_t now_ns)
{
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        const relative *r = &f->relatives[member];
        channel_member *place = &f->channel->shared->members[member];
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
static bool can_be_watched(const family *f, const relative *r)
{
    return r->identity.process.realm == f->channel->origin.owner.realm;
}

channel_ending family_look(family *f, int64_t now_ns)
{
    /* In this order: whatever a process wrote before it ended, or `run` saw before it finished, is then seen. */
    channel_finish finished;
    bool is_finished = f->launched && board_read(f->channel->shared->finish, &finished, sizeof finished);
    os_end owners_end;
    bool orphaned = f->owner && os_watch_ended(f->owner, &owners_end);
    read_members(f);
    notice_ends(f, now_ns);
    read_members(f);

    channel_ending ending = look_for_crash_report(f, now_ns);
    /* Before the ends: a game can stop from a destructor, after it has said that it is exiting. */
    if (ending.kind == ENDING_NOT_YET && sealed_load(&f->channel->shared->stop, 0) == 1) {
        return (channel_ending){.time_ns = now_ns, .kind = ENDING_CLEAN};
    }
    bool undecided = false;
    bool anyone_lives = false;
    bool presenting = idleness_look(&f->idleness, f->channel->shared->presents, now_ns) < 10 * NS_PER_SECOND;
    for (uint32_t member = 0; member < CHANNEL_MEMBERS && ending.kind == ENDING_NOT_YET; member++) {
        relative *r = &f->relatives[member];
        anyone_lives = anyone_lives || (r->watch && !r->ended_ns && (can_be_watched(f, r) || presenting));
        if (r->ended_ns && !r->judged && awaits_status(f, r, now_ns)) {
            undecided = true;
        } else if (r->ended_ns && !r->judged) {
            ending = judge_member(f, member);
        }
        if (r->judged && ending.kind == ENDING_NOT_YET) {
            clear_away(f, member);
        }
    }
    if (ending.kind != ENDING_NOT_YET || undecided) {
        return ending;
    }
    if (is_finished) {
        finished.no_frames[sizeof finished.no_frames - 1] = '\0';
        ledger_explain_no_video(f->ledger, finished.no_frames, false);
        return finish(f, finished.end, finished.overrides, now_ns);
    }
    return orphaned && !anyone_lives ? finish(f, f->childs_end, false, now_ns) : ending;
}

void family_mark_reported(family *f, uint32_t pid)
{
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        if (f->relatives[member].watch && f->relatives[member].identity.process.pid == pid) {
            channel_set_member_state(f->channel, member, MEMBER_REPORTED);
        }
    }
}

bool family_presenter(const family *f, channel_holder *holder, os_process *process)
{
    if (f->holder.member >= CHANNEL_MEMBERS) {
        return false;
    }
    const relative *r = &f->relatives[f->holder.member];
    *holder = f->holder;
    *process = r->identity.process;
    return r->state == MEMBER_JOINED && !r->ended_ns;
}
