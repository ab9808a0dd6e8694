/* The table in which each thread holds its latest fault. */
#include "fault/linux/held.h"

held_fault held_faults[MOST_HELD];
static _Atomic uint32_t running;

void held_clear(void)
{
    for (held_fault *held = held_faults; held < held_faults + MOST_HELD; held++) {
        held->holder = 0;
        held->ticket.place = CHANNEL_FAULTS;
    }
    running = 0;
}

bool held_any_runs(void)
{
    return atomic_load_explicit(&running, memory_order_relaxed) != 0;
}

phase held_phase(const held_fault *held)
{
    return held->holder % PHASES;
}

held_fault *held_by(uint32_t thread)
{
    for (held_fault *held = held_faults; held < held_faults + MOST_HELD; held++) {
        if (atomic_load_explicit(&held->holder, memory_order_relaxed) / PHASES == thread) {
            return held;
        }
    }
    return NULL;
}

static bool change_holder(held_fault *held, uint32_t seen, uint32_t thread, phase next)
{
    if (!atomic_compare_exchange_strong(&held->holder, &seen, thread * PHASES + next)) {
        return false;
    }
    running += (uint32_t)(next == PHASE_RUNNING) - (seen % PHASES == PHASE_RUNNING);
    return true;
}

bool held_set_phase(held_fault *held, uint32_t thread, phase next)
{
    uint32_t seen = held->holder;
    return seen / PHASES == thread && change_holder(held, seen, thread, next);
}

held_fault *held_take(const channel *c, uint32_t thread)
{
    for (uint32_t turn = 0; turn < (PHASES + 1) * MOST_HELD; turn++) {
        held_fault *held = &held_faults[turn % MOST_HELD];
        uint32_t seen = held->holder;
        bool is_free = turn < MOST_HELD ? seen == 0 : seen % PHASES == turn / MOST_HELD - 1;
        if (is_free && (seen % PHASES != PHASE_RUNNING || channel_fault_state(c, held->ticket) == FAULT_MENDED) &&
            change_holder(held, seen, thread, PHASE_RUNNING)) {
            held->ticket.place = seen ? held->ticket.place : CHANNEL_FAULTS;
            return held;
        }
    }
    return NULL;
}
