/* The signs by which a process knows that it is under a `crashcam run`, and the way from them to that run. */
#ifndef CRASHCAM_OS_OUTER_RUN_H
#define CRASHCAM_OS_OUTER_RUN_H

#include "os/os.h"
#include "os/text.h"

/* Holds the run's name. */
#define OS_RUN_VARIABLE "CRASHCAM_RUN"
enum { OS_RUN_NAME_SIZE = 72 };

typedef struct os_outer_run {
    os_process process;
    bool masked;
} os_outer_run;

/* "crashcam-run-PID-BIRTH-REALM", and "-masked" if it is. */
void os_run_name(const os_outer_run *run, char name[OS_RUN_NAME_SIZE]);
bool os_run_from_name(const char *name, os_outer_run *run);

/* The nearest run that the environment shows, or else whatever else this process has inherited. Never waits. */
bool os_find_run(os_outer_run *run);
/* False only if it has surely ended. */
bool os_run_may_live(const os_outer_run *run);

typedef enum os_run_request {
    OS_RUN_AS_IT_IS,
    OS_RUN_FOR_SANDBOX /* the first did not open here; the run may have to restart its recording for this */
} os_run_request;

/* Asks the run for its shared memory, and waits a bounded time for the answer. */
os_shared *os_ask_run(const os_outer_run *run, os_run_request request, problem *why);

/* For a run whose memory is asked for from a sandbox: puts a copy that can be handed in there at the same address.
 * Other processes keep the old memory, which keeps its name. */
bool os_shared_move_for_sandbox(os_shared *shared);

/* The part of os_find_run that is written for each system. */
bool os_find_inherited_run(os_outer_run *run);

#endif
