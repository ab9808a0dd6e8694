/* Stops the threads of another process for a moment, with no signal that it could see. */
#ifndef CRASHCAM_STACKS_LINUX_SEIZE_H
#define CRASHCAM_STACKS_LINUX_SEIZE_H

#include "stacks/dump.h"

#include <sys/types.h>

typedef struct seized_thread {
    pid_t tid;
    uint64_t id; /* as the game knows it */
    char name[64];
    enum { THREAD_REFUSED, THREAD_GONE, THREAD_ASKED, THREAD_STOPPED } state;
    int signal;                /* that it was about to take, and gets back */
    stack_registers registers; /* if it is stopped */
} seized_thread;

typedef struct seizure {
    seized_thread threads[STACKS_MAX_THREADS];
    size_t count;
    bool has_more;
} seizure;

/* Call both on one thread, and end that thread afterwards. Only the end of a tracer frees a thread that did not
 * stop in time, and hands one that died meanwhile back to its parent. `out` must be zeroed. */
void seize_threads(const stack_target *target, seizure *out);
void release_threads(const seizure *held);

#endif
