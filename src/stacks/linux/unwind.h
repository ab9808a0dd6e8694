/* Turns the copied stacks into the addresses of their frames. */
#ifndef CRASHCAM_STACKS_LINUX_UNWIND_H
#define CRASHCAM_STACKS_LINUX_UNWIND_H

#include "stacks/linux/elfutils.h"
#include "stacks/linux/snapshot.h"

/* `out` has a module for each of the snapshot's files, and its threads are copies[0], copies[1] and so on, with no
 * frames yet. Also fills in the build ids that the snapshot lacks. */
void unwind_threads(const elfutils *dw, const stack_snapshot *s, const thread_copy *const *copies,
                    int64_t deadline_ns, stacks *out);

#endif
