/* Why a recording has ended, as its last report is to tell it. */
#ifndef CRASHCAM_RECORDER_CAUSE_H
#define CRASHCAM_RECORDER_CAUSE_H

#include "recorder/fault_watch.h"

typedef struct cause {
    channel_ending ending;
    os_process faulted; /* whose fault it was; a pid of 0 if no handler saw one */
    uint32_t fault;     /* that signal or exception */
    bool was_reported;  /* by the game itself */
    stack_dump *dump;   /* or null; to free */
} cause;

/* At once after the ending is chosen, since the game may be about to go. */
cause cause_of(const channel *c, fault_watch *faults, const channel_ending *ending);

#endif
