/* The frame slots of the channel.
 *
 * A slot's state is one sealed word: a phase, the member who claimed it, and a count of claims, which keeps a
 * slot that was taken and refilled from passing for the one that a reader saw. A broken word is a free slot, so
 * the slots heal after a scribble. */
#include "channel/frames.h"

#include "channel/layout.h"

enum { FREE, WRITING, READY, READING, PHASE_MASK = 3, MEMBER_SHIFT = 2, COUNT_SHIFT = 6 };
_Static_assert(CHANNEL_MEMBERS == 1 << (COUNT_SHIFT - MEMBER_SHIFT), "a member's number fills its field");

typedef struct sighting {
    uint32_t slot;
    uint64_t word;
    int64_t time_ns;
} sighting;

static uint32_t with_phase(uint32_t state, uint32_t phase)
{
    return (state & ~(uint32_t)PHASE_MASK) | phase;
}

static bool change(channel *c, uint32_t slot, uint64_t seen, uint32_t state)
{
    return atomic_compare_exchange_strong(&c->shared->slots[slot].state, &seen, seal(state));
}

frames_shape frames_shape_of(const channel *c)
{
    return c->frames;
}

uint8_t *frames_memory(const channel *c, uint32_t slot)
{
    return (uint8_t *)c->shared + c->frames.offset + slot * c->frames.slot_bytes;
}

/* The first free slot if `free_will_do`, else the oldest ready one. One whose time is broken is the oldest. */
static bool find_slot(const channel *c, bool free_will_do, sighting *best)
{
    bool found = false;
    for (uint32_t slot = 0; slot < c->frames.slot_count; slot++) {
        sighting seen = {.slot = slot, .word = atomic_load(&c->shared->slots[slot].state)};
        uint32_t state = unseal(seen.word, FREE);
        if (free_will_do && (state & PHASE_MASK) == FREE) {
            *best = seen;
            return true;
        }
        if ((state & PHASE_MASK) != READY) {
            continue;
        }
        if (!cell_read(c->shared->slots[slot].time, state, &seen.time_ns, sizeof seen.time_ns, NULL)) {
            seen.time_ns = INT64_MIN;
        }
        if (!found || seen.time_ns < best->time_ns) {
            *best = seen;
            found = true;
        }
    }
    return found;
}

bool frames_claim(channel *c, uint32_t member, frame_claim *claim)
{
    sighting seen;
    for (uint32_t tries = 0; tries < c->frames.slot_count && find_slot(c, true, &seen); tries++) {
        uint32_t old = unseal(seen.word, FREE);
        *claim =
            (frame_claim){seen.slot, ((old >> COUNT_SHIFT) + 1) << COUNT_SHIFT | member << MEMBER_SHIFT | WRITING};
        if (change(c, seen.slot, seen.word, claim->state)) {
            if ((old & PHASE_MASK) == READY) {
                frames_count_drop(c);
            }
            return true;
        }
    }
    return false;
}

void frames_publish(channel *c, frame_claim claim, int64_t time_ns)
{
    uint32_t ready = with_phase(claim.state, READY);
    cell_write(c->shared->slots[claim.slot].time, ready, &time_ns, sizeof time_ns);
    bool published = change(c, claim.slot, seal(claim.state), ready);
    atomic_fetch_add_explicit(published ? &c->shared->captured : &c->shared->dropped, 1, memory_order_relaxed);
    channel_wake(c);
}

void frames_count_drop(channel *c)
{
    atomic_fetch_add_explicit(&c->shared->dropped, 1, memory_order_relaxed);
}

void frames_note_in_flight(channel *c, uint32_t member, uint32_t pid)
{
    swaps_section *section = c->sections[SECTION_SWAPS];
    if (section) {
        sealed_store(&section->in_flight[member], pid);
    }
}

static bool has_in_flight(const channel *c, uint32_t pid)
{
    const swaps_section *section = c->sections[SECTION_SWAPS];
    bool found = false;
    for (uint32_t member = 0; section && member < CHANNEL_MEMBERS; member++) {
        found = found || sealed_load(&section->in_flight[member], 0) == pid;
    }
    return found;
}

uint32_t frames_await_in_flight(const channel *c, uint32_t timeout_ms)
{
    /* A few frames of a slow game. A GPU that takes longer may be the reason for the crash. */
    enum { PATIENCE_MS = 100 };
    int64_t start_ns = os_now_ns();
    int64_t waited_ms = 0;
    while (waited_ms < PATIENCE_MS && waited_ms < timeout_ms && has_in_flight(c, os_pid())) {
        os_sleep_ms(1);
        waited_ms = (os_now_ns() - start_ns) / NS_PER_MS;
    }
    return waited_ms < timeout_ms ? timeout_ms - (uint32_t)waited_ms : 0;
}

bool frames_take(channel *c, int64_t until_ns, frame_claim *claim, int64_t *time_ns)
{
    sighting seen;
    for (uint32_t tries = 0; tries < 2 * c->frames.slot_count && find_slot(c, false, &seen); tries++) {
        /* A scan can pass a slot just before it is filled, and then meet a newer frame: look twice. */
        sighting again;
        if (!find_slot(c, false, &again) || again.slot != seen.slot || again.word != seen.word) {
            continue;
        }
        if (seen.time_ns > until_ns) {
            return false;
        }
        bool broken = seen.time_ns == INT64_MIN;
        *claim = (frame_claim){seen.slot, with_phase(unseal(seen.word, FREE), broken ? FREE : READING)};
        if (change(c, seen.slot, seen.word, claim->state) && !broken) {
            *time_ns = seen.time_ns;
            return true;
        }
    }
    return false;
}

void frames_release(channel *c, frame_claim claim)
{
    change(c, claim.slot, seal(claim.state), with_phase(claim.state, FREE));
}

void frames_resume(channel *c)
{
    for (uint32_t slot = 0; slot < c->frames.slot_count; slot++) {
        uint32_t state = sealed_load(&c->shared->slots[slot].state, FREE);
        if ((state & PHASE_MASK) == READING) {
            change(c, slot, seal(state), with_phase(state, READY));
        }
    }
}

void frames_forget_member(channel *c, uint32_t member)
{
    for (uint32_t slot = 0; slot < c->frames.slot_count; slot++) {
        uint32_t state = sealed_load(&c->shared->slots[slot].state, FREE);
        if ((state & PHASE_MASK) == WRITING && (state >> MEMBER_SHIFT) % CHANNEL_MEMBERS == member) {
            frames_release(c, (frame_claim){slot, state});
        }
    }
}
