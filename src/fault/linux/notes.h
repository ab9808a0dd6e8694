/* This process's faults, from the signal until it is known whether the game got over them. All but the first two
 * calls are async-signal-safe, and a fault that is mended costs no system call. */
#ifndef CRASHCAM_FAULT_LINUX_NOTES_H
#define CRASHCAM_FAULT_LINUX_NOTES_H

#include "channel/faults.h"

#include <signal.h>
#include <ucontext.h>

/* False if they go to a channel already. */
bool notes_start(channel *c);
/* False if they do not go to this one. Else returns once no handler uses it. */
bool notes_stop(const channel *c);
/* To another channel; the one before must stay open. */
void notes_move(channel *c);
/* In the child of a fork. */
void notes_start_afresh(bool keep_channel);
bool notes_are_kept(void);
/* As well, and not in the child of a vfork. Costs a system call. */
bool notes_are_of_this_process(void);

typedef struct fault_signal {
    int number;
    const siginfo_t *info; /* null, as is the next, if the handler that passed it on left them out */
    const ucontext_t *context;
    bool is_from_kernel;
} fault_signal;

typedef struct held_fault held_fault;

/* Around the game's handler. `mark` is a local of the caller. The first gives null for a fault that gets no note,
 * such as one inside the handler of another, and the second accepts that. It returns whether the process mends
 * such faults all the time. */
held_fault *notes_open(const fault_signal *signal, volatile int64_t *mark, bool blocks_signal);
bool notes_close(held_fault *held, const fault_signal *signal);

/* The calling thread is about to make a long jump. */
void notes_jump(void);
/* The process is about to end. These wait for the recorder if a fault is the cause. */
void notes_die(const fault_signal *signal);
void notes_exit(const int *status); /* null: not known */

#endif
