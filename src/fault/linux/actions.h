/* What the game has asked to happen at each fault signal, while our handler stands in its place in the kernel.
 * All of it is async-signal-safe. */
#ifndef CRASHCAM_FAULT_LINUX_ACTIONS_H
#define CRASHCAM_FAULT_LINUX_ACTIONS_H

#include <signal.h>
#include <stdbool.h>

/* The kernel gives every handler three arguments, whatever its flags. Null is SIG_DFL. */
typedef void signal_handler(int number, siginfo_t *info, void *context);

typedef struct game_action {
    signal_handler *handler;
    bool wants_signal_stack, blocks_signal;
} game_action;

bool actions_is_fault(int number);

/* Puts our handler in front of whatever the signal has now. The second and third do each fault signal. */
void actions_cover(int number);
void actions_cover_all(void);
/* A signal that another handler has taken since is left to it, and may still be passed on to us. */
void actions_uncover_all(void);
/* If a handler has gone back to the default action, behind our back. */
void actions_cover_default(int number);
/* Whether the game had a handler for SIGSEGV when it was covered. */
bool actions_game_has_handler(void);

/* Turns what the C library says of a signal into what it would say without us. Before the next cover. */
void actions_disguise(int number, struct sigaction *action);

game_action actions_peek(int number);
/* For one delivery: it honours SA_RESETHAND. */
game_action actions_take(int number);
void actions_restore_default(int number);

#endif
