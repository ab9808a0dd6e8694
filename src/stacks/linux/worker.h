/* A child process for work on files that may be huge, slow or damaged. Whatever becomes of it, the records that it
 * had finished are kept. */
#ifndef CRASHCAM_STACKS_LINUX_WORKER_H
#define CRASHCAM_STACKS_LINUX_WORKER_H

#include "os/os.h"

#include <sys/types.h>

typedef struct worker_log worker_log;

typedef enum worker_end { WORKER_UNSTARTED, WORKER_RUNNING, WORKER_DONE, WORKER_DIED, WORKER_LATE } worker_end;

typedef struct worker {
    worker_end end;
    pid_t pid;
    worker_log *log;
    size_t record_size, capacity;
} worker;

typedef struct worker_task {
    void (*run)(const worker *self,
                const void *argument); /* in a fork: it may allocate, but takes no other lock */
    const void *argument;
    size_t record_size, capacity;
    int kept[2]; /* the descriptors that it needs, or -1; it gets no others */
} worker_task;

void worker_start(worker *w, const worker_task *task);
/* In the child. Past the capacity a record is dropped. */
void worker_add(const worker *self, const void *record);

/* Never waits. Past the deadline it kills the child. */
bool worker_has_ended(worker *w, int64_t deadline_ns);
/* Once it has ended. A child that crashed may have written anything, so check what a record holds. */
size_t worker_count(const worker *w);
void *worker_record(const worker *w, size_t index);
void worker_free(worker *w);

#endif
