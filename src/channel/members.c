/* The table of the processes that take part in a recording. */
#include "channel/members.h"

#include "channel/layout.h"

#include <string.h>

static member_state state_of(uint64_t word)
{
    uint32_t state = unseal(word, MEMBER_FREE);
    return state <= MEMBER_REPORTED ? (member_state)state : MEMBER_FREE;
}

/* A game may start and stop many times, and may exec itself without a stop. */
static bool is_old_self(const channel *c, uint32_t member, const member_identity *identity)
{
    member_identity old;
    member_state state = channel_read_member(c, member, &old);
    return (state == MEMBER_LEFT || (state == MEMBER_JOINED && old.image != identity->image)) &&
           old.role == identity->role && memcmp(&old.process, &identity->process, sizeof old.process) == 0;
}

/* The answer to a crash names a pid, which can start another recording, or be used again. */
static void forget_old_crash(channel *c, const member_identity *identity)
{
    channel_answer answer;
    if (identity->role == MEMBER_GAME && cell_read(c->shared->crash_answer, 0, &answer, sizeof answer, NULL) &&
        answer.ticket == identity->process.pid) {
        cell_write(c->shared->crash_answer, 0, &(channel_answer){0}, sizeof answer);
    }
}

uint32_t channel_join(channel *c, const member_identity *joiner)
{
    member_identity stamped = *joiner;
    stamped.image = os_image_mark();
    const member_identity *identity = &stamped;
    for (uint32_t turn = 0; turn < 2 * CHANNEL_MEMBERS; turn++) {
        uint32_t member = turn % CHANNEL_MEMBERS;
        channel_member *place = &c->shared->members[member];
        uint64_t seen = atomic_load(&place->state);
        bool usable = turn < CHANNEL_MEMBERS ? is_old_self(c, member, identity) : state_of(seen) == MEMBER_FREE;
        if (usable && atomic_compare_exchange_strong(&place->state, &seen, seal(MEMBER_JOINING))) {
            if (state_of(seen) == MEMBER_JOINED) {
                frames_forget_member(c, member);
            }
            sealed_store(&place->crashed, 0);
            sealed_store(&place->fault, 0);
            forget_old_crash(c, identity);
            cell_write(place->identity, member, identity, sizeof *identity);
            channel_set_member_state(c, member, MEMBER_JOINED);
            return member;
        }
    }
    return CHANNEL_MEMBERS;
}

member_state channel_read_member(const channel *c, uint32_t member, member_identity *identity)
{
    channel_member *place = &c->shared->members[member];
    member_state state = state_of(atomic_load(&place->state));
    if (state <= MEMBER_JOINING || !cell_read(place->identity, member, identity, sizeof *identity, NULL)) {
        return MEMBER_FREE;
    }
    identity->program[sizeof identity->program - 1] = '\0';
    return state;
}

void channel_leave(channel *c, uint32_t member, member_state state)
{
    uint64_t joined = seal(MEMBER_JOINED);
    atomic_compare_exchange_strong(&c->shared->members[member].state, &joined, seal(state));
    atomic_fetch_add(&c->shared->members_edition, 1);
}

bool channel_member_is_joined(const channel *c, uint32_t member)
{
    return member < CHANNEL_MEMBERS && state_of(atomic_load(&c->shared->members[member].state)) == MEMBER_JOINED;
}

void channel_set_member_state(channel *c, uint32_t member, member_state state)
{
    sealed_store(&c->shared->members[member].state, state);
    atomic_fetch_add(&c->shared->members_edition, 1);
}

void channel_note_fault(channel *c, uint32_t member, uint32_t signal_or_exception)
{
    channel_date_told_fault(c, member);
    sealed_store(&c->shared->members[member].fault, signal_or_exception);
}

uint32_t channel_member_fault(const channel *c, uint32_t member)
{
    return sealed_load(&c->shared->members[member].fault, 0);
}

bool channel_member_crashed(const channel *c, uint32_t member)
{
    return sealed_load(&c->shared->members[member].crashed, 0) == 1;
}
