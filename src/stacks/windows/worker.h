/* A process for DbgHelp, which has one thread's worth of state, cannot be interrupted, and trusts its files.
 * Whatever becomes of it, what it had written into the memory that we share is kept. */
#ifndef CRASHCAM_STACKS_WINDOWS_WORKER_H
#define CRASHCAM_STACKS_WINDOWS_WORKER_H

#include "stacks/windows/dbghelp.h"

/* How long a process may take to start, as under a virus scanner. */
#define WORKER_START_PATIENCE_MS 5000

typedef enum worker_task { WORKER_READS_FRAMES, WORKER_WRITES_MINIDUMP } worker_task;
typedef enum worker_end { WORKER_UNSTARTED, WORKER_DONE, WORKER_DIED, WORKER_LATE } worker_end;

typedef struct worker {
    os_shared *mapping;
    void *memory; /* the task's, zeroed. A worker that crashed may have written anything there */
    worker_task task;
    void (*show_life)(void *user); /* or null; called all through the wait */
    void *user;
} worker;

bool worker_open(worker *w, worker_task task, size_t size);
/* Runs the task in a new process, and waits. The time that it took to start is added to the deadline. */
worker_end worker_run(worker *w, int64_t *deadline_ns);
void worker_close(worker *w);

/* The tasks, in the worker. */
void frames_work(const dbghelp *d, void *memory);
void minidump_work(const dbghelp *d, void *memory);

#endif
