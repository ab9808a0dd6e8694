/* Where a report's stacks come from. Each result is to stack_dump_free, and null only if there is nothing to say.
 */
#ifndef CRASHCAM_RECORDER_DUMPS_H
#define CRASHCAM_RECORDER_DUMPS_H

#include "channel/exceptions.h"
#include "channel/faults.h"
#include "stacks/dump.h"

/* Every thread of a live process. `fault` may be null. Null, with the reason, if it cannot be read. */
stack_dump *dumps_take(const channel *c, os_process process, const stack_fault *fault, problem *why);
/* The same, with the reason as a note. Null if stacks are off. */
stack_dump *dumps_take_or_explain(const channel *c, os_process process, const stack_fault *fault);
/* What the fault's handler copied by itself. `why` says why there is no more, or is empty. */
stack_dump *dumps_from_copy(const channel *c, const channel_fault *fault, const problem *why);
/* Whether that copy shows a process of Wine's. */
bool dumps_copy_shows_wine(const channel *c, const channel_fault *fault);
/* Of a call with an exception; else null. */
stack_dump *dumps_of_save(const channel *c, uint32_t ticket);
stack_dump *dumps_of_fatal_exception(const channel *c, uint32_t pid);
/* Only a note. Null if stacks are off. */
stack_dump *dumps_explain(const channel *c, const char *note);

#endif
