/* Our handler of the fault signals. */
#ifndef CRASHCAM_FAULT_LINUX_HANDLER_H
#define CRASHCAM_FAULT_LINUX_HANDLER_H

#include <signal.h>
#include <stdbool.h>

/* `is_hook`: the game cannot change an action behind our back. */
void handler_prepare(bool is_hook);
void handler_enter(int number, siginfo_t *info, void *context);

#endif
