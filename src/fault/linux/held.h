/* The table in which each thread holds its latest fault. Async-signal-safe. */
#ifndef CRASHCAM_FAULT_LINUX_HELD_H
#define CRASHCAM_FAULT_LINUX_HELD_H

#include "channel/faults.h"

enum { MOST_HELD = 32 };

/* In the order in which they are taken from their threads. */
typedef enum phase { PHASE_OVER, PHASE_JUMPED, PHASE_RUNNING, PHASES } phase;

/* Not thread-local, which in a library from dlopen can allocate; and an exit must see those of other threads. */
typedef struct held_fault {
    _Atomic uint32_t holder; /* thread * PHASES + phase; the rest is that thread's */
    int number;
    fault_ticket ticket;
    fault_frame frame;
    int64_t time_ns, returned_ns;
    uint64_t pc, sp, address;
    bool is_copied, has_nested, was_diverted;
} held_fault;

/* The first is taken first. */
extern held_fault held_faults[MOST_HELD];

void held_clear(void);
bool held_any_runs(void);
phase held_phase(const held_fault *held);
/* Null if that thread holds none. */
held_fault *held_by(uint32_t thread);
/* False if another thread has taken it meanwhile. */
bool held_set_phase(held_fault *held, uint32_t thread, phase next);
/* An unused one if there is any; never one whose handler may be running. It is then PHASE_RUNNING. */
held_fault *held_take(const channel *c, uint32_t thread);

#endif
