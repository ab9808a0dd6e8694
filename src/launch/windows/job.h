/* A launched game and all that it starts, followed through a job object. */
#ifndef CRASHCAM_LAUNCH_WINDOWS_JOB_H
#define CRASHCAM_LAUNCH_WINDOWS_JOB_H

#include "os/windows/win32.h"

/* More than this many at once still run, but their ends are not seen. */
#define JOB_MEMBERS 256

typedef struct job_member {
    HANDLE process; /* kept after the end, so that the recorder too can still read the exit code */
    uint32_t pid;
    bool living; /* or ended, and not yet told */
} job_member;

typedef struct job {
    HANDLE handle, port; /* null where there can be no job; only the first process is then followed */
    job_member members[JOB_MEMBERS];
    size_t next;
} job;

/* `j` starts zeroed. Takes over the handle of the first process, which must still be suspended. */
void job_open(job *j, HANDLE first);
/* Leaves the processes running. */
void job_close(job *j);
void job_kill(job *j, uint32_t status);

/* For other processes: the job of the `crashcam run` with this pid, or null. */
HANDLE job_of_run(uint32_t run_pid);
/* Null unless the process is in that job. */
HANDLE job_open_member(HANDLE games, uint32_t pid);

/* Learns of new processes, waiting up to the timeout for news of any kind. */
void job_update(job *j, uint32_t timeout_ms);
/* Tells of each end once. */
bool job_next_end(job *j, uint32_t *pid, os_end *end);

#endif
