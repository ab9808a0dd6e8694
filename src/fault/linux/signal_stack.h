/* The alternate signal stacks that we give to threads, on which an overflow of their own can be handled. */
#ifndef CRASHCAM_FAULT_LINUX_SIGNAL_STACK_H
#define CRASHCAM_FAULT_LINUX_SIGNAL_STACK_H

#include <signal.h>
#include <stdbool.h>

/* To the calling thread, unless it has one. It is freed when the thread ends. */
bool signal_stack_give(void);

/* These are async-signal-safe. */
bool signal_stack_is_ours(const stack_t *stack);
bool signal_stack_is_in_use(void);
/* After the game has taken its own away from this thread. */
void signal_stack_put_back(void);

#endif
