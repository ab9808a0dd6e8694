/* The stacks of a report that is being made. They are resolved on a thread of their own while the clip is cut, so
 * that a slow debug file costs no footage. */
#ifndef CRASHCAM_REPORT_RESOLVING_H
#define CRASHCAM_REPORT_RESOLVING_H

#include "stacks/dump.h"

typedef struct resolving {
    const stack_dump *dump;
    os_thread *thread; /* while it runs, `result` is its own */
    stacks result;
} resolving;

/* `dump` may be null, and must last until resolving_end. */
void resolving_start(resolving *r, const stack_dump *dump);
/* Waits STACKS_TIME_LIMIT_MS at most. */
void resolving_finish(resolving *r);
void resolving_end(resolving *r);

/* What the stacks add to report.json: until it has finished, a guess that fits one thread. */
uint64_t resolving_likely_bytes(const resolving *r);

/* For a full disk, once it has finished. The first drops the frames of all threads but the first, and the modules
 * that then have none; the second halves what is left. Each is false if it has nothing to drop. */
bool resolving_drop_others(resolving *r);
bool resolving_halve_first(resolving *r);

#endif
