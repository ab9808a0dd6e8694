/* The fault handlers in the game. Each system's folder defines these, and notes what it sees through
 * channel/faults.h:
 *
 *   at a fault                 channel_open_fault, and the handler's own copy
 *   the game has mended it     FAULT_MENDED
 *   the process will end       FAULT_FATAL, then channel_await_dump
 *
 * The recorder does the rest. A process that ends with a fault open or fatal has crashed, whatever its status. */
#ifndef CRASHCAM_FAULT_FAULT_H
#define CRASHCAM_FAULT_FAULT_H

#include "channel/faults.h"

/* Installs the handlers in front of those that are there, and prepares the calling thread. It does nothing where a
 * hook of `crashcam run` has done so. A process notes its faults in one channel, the first. A failure is logged.
 */
void fault_start(channel *c);
/* Returns once no handler uses `c`. Does nothing for any other channel than the one in use. */
void fault_stop(const channel *c);

/* For a hook that has joined `crashcam run` for its pictures: the handlers may not have found the run by
 * themselves. */
void fault_remind_hook(void);
/* After fault_start, for a recorder that is only starting: lets it read this process, where that takes leave. */
void fault_admit_reader(os_process recorder);

/* As crashcam_prepare_thread. */
bool fault_prepare_thread(void);

#endif
