/* A launched game and all that it starts, followed through a job object. */
#ifndef CRASHCAM_OS_WINDOWS_FAMILY_H
#define CRASHCAM_OS_WINDOWS_FAMILY_H

#include "os/windows/win32.h"

/* More than this many at once still run, but their ends are not seen. */
#define FAMILY_SIZE 256

typedef struct family_member {
    HANDLE process; /* kept after the end, so that the recorder too can still read the exit code */
    uint32_t pid;
    bool living; /* or ended, and not yet told */
} family_member;

typedef struct family {
    HANDLE job, port; /* null where there can be no job; only the first process is then followed */
    family_member members[FAMILY_SIZE];
    size_t next;
} family;

/* `f` starts zeroed. Takes over the handle of the first process, which must still be suspended. */
void family_open(family *f, HANDLE first);
/* Leaves the processes running. */
void family_close(family *f);

/* Learns of new processes, waiting up to the timeout for news of any kind. */
void family_update(family *f, uint32_t timeout_ms);
/* Tells of each end once. */
bool family_next_end(family *f, uint32_t *pid, os_end *end);

#endif
