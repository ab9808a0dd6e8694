/* What each system's folder defines for dump.c. It also defines the functions of symbols.h. */
#ifndef CRASHCAM_STACKS_BACKEND_H
#define CRASHCAM_STACKS_BACKEND_H

#include "stacks/dump.h"

/* The system's own part of a dump. */
typedef struct stack_snapshot stack_snapshot;

/* Each gives null, with a sentence that holds no path, if it has nothing. */
stack_snapshot *stack_snapshot_take(const stack_target *target, problem *why);
stack_snapshot *stack_snapshot_from_copy(const stack_copy *copy, problem *why);
void stack_snapshot_free(stack_snapshot *snapshot); /* accepts null */

/* Adds threads, modules and notes to `out` by the deadline, an os_now_ns time. `out->fault` is filled already,
 * except for `is_stack_overflow`. Nothing that a file or a stack holds may crash or block the caller. */
void stack_snapshot_resolve(const stack_snapshot *snapshot, int64_t deadline_ns, stacks *out);

#endif
