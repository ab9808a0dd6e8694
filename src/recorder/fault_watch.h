/* Follows the faults that handlers note in the channel, and reads the game's threads while that can be done. It
 * names a fault by the time at which it struck; 0 is none. For the main thread. */
#ifndef CRASHCAM_RECORDER_FAULT_WATCH_H
#define CRASHCAM_RECORDER_FAULT_WATCH_H

#include "channel/ending.h"
#include "stacks/dump.h"

typedef struct fault_watch fault_watch;

fault_watch *fault_watch_open(channel *c);
void fault_watch_close(fault_watch *w); /* accepts null */

/* Look many times a second: a dying game waits for it. */
void fault_watch_look(fault_watch *w, int64_t now_ns);

/* A fault that a live process has not got over. */
typedef struct standing_fault {
    int64_t time_ns;
    int64_t fatal_since_ns; /* or 0 */
    bool is_certain;        /* else a handler may be about to mend it, or have left unseen */
} standing_fault;

standing_fault fault_watch_standing(const fault_watch *w, os_process process);
/* The fault of which a process has come to this end. */
int64_t fault_watch_cause(const fault_watch *w, os_process process, os_end end);
/* For a game that never joined, behind a launcher: the latest fatal fault of any process that has just left with
 * this status, unless that is 0, or that struck after `launcher_ended_ns`. */
int64_t fault_watch_strangers_cause(const fault_watch *w, int status, int64_t launcher_ended_ns, int64_t now_ns);

/* False if there was no fault at that time. Else the caller gets its dump, to free. */
bool fault_watch_take(fault_watch *w, int64_t time_ns, channel_fault *fault, stack_dump **dump);
/* After a report: no fault of that process makes another, and none of its handlers waits for us. */
void fault_watch_forget(fault_watch *w, os_process process);

#endif
