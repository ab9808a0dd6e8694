/* Watches the processes of a recording, and decides when and how it ends. */
#ifndef CRASHCAM_RECORDER_PROCESSES_H
#define CRASHCAM_RECORDER_PROCESSES_H

#include "channel/presents.h"
#include "recorder/fault_watch.h"
#include "recorder/state.h"

typedef struct processes processes;

processes *processes_open(channel *c, recorder_state *state, fault_watch *faults);
void processes_close(processes *p); /* accepts null */

/* Sleeps until a process ends, or for the timeout. */
void processes_wait(processes *p, uint32_t timeout_ms);
channel_ending processes_look(processes *p, int64_t now_ns);
/* Keeps the death of a process that has had its report from making another, in a recording that follows. */
void processes_mark_reported(processes *p, uint32_t pid);

/* The window that is being recorded and its process, if that is still expected to present. */
bool processes_presenter(const processes *p, followed_window *followed, os_process *process);
/* Of the process whose window that is, even if it has said goodbye. `pid` is set if there is one. */
standing_fault processes_standing_fault(const processes *p, uint32_t *pid);

#endif
