/* What the hook of `crashcam run` needs in order to stand in front of the C library. */
#ifndef CRASHCAM_FAULT_LINUX_HOOK_H
#define CRASHCAM_FAULT_LINUX_HOOK_H

#include "fault/linux/actions.h"
#include "fault/linux/notes.h"
#include "fault/linux/signal_stack.h"
#include "fault/linux/tracer.h"

/* The hook exports a `bool (void)` of this name, through which a library in the game asks it to do the work. */
#define FAULT_HOOK_EXPORT "crashcam_hook_watches_faults"

/* As fault_start, for the life of the process and its forks. */
void fault_start_as_hook(channel *c);

#endif
