/* Keeps each thread's latest fault in the channel. These use no lock and no heap, little stack, and leave the
 * thread's last error alone. All but the first two speak of the calling thread. */
#ifndef CRASHCAM_FAULT_WINDOWS_NOTES_H
#define CRASHCAM_FAULT_WINDOWS_NOTES_H

#include "channel/faults.h"

/* False if there is a channel already, or this is not the one. */
bool notes_start(channel *c);
bool notes_stop(const channel *c);

typedef enum fault_outlook {
    OUTLOOK_ROUTINE, /* a first chance, of which a game can take thousands in a second */
    OUTLOOK_GRAVE    /* few survive it, and the process may end unseen: the threads are read at once */
} fault_outlook;

/* A handler of the game's is about to get it. `mark` lies on the stack above that handler's frames. False for a
 * fault inside the handler of another, which stays the cause. */
bool notes_open(const stack_fault *fault, fault_outlook outlook, volatile uint64_t *mark);
void notes_mend(void);
/* The process is about to end of it, with this status. */
void notes_die(uint32_t status);
/* The process may be about to end with the fault's code, in a way that no handler sees. */
void notes_suspect(const stack_fault *fault);
/* The process is about to exit, which is a crash only inside a handler. `status` is null if it is not known. */
void notes_leave(const uint32_t *status);

#endif
