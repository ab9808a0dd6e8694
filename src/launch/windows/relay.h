/* Passes one of the game's output streams on to ours, and shows it to the launcher on the way. */
#ifndef CRASHCAM_LAUNCH_WINDOWS_RELAY_H
#define CRASHCAM_LAUNCH_WINDOWS_RELAY_H

#include "launch/launch.h"
#include "os/windows/win32.h"

typedef struct relay {
    const launch_request *request;
    int stream;
    HANDLE ours, games; /* the ends of the pipe; the second can be inherited */
    os_thread *thread;
    atomic_bool closing, done;
} relay;

/* Whether our stdout and stderr lead to one file, pipe or console. */
bool relay_streams_are_one(void);
/* `r` starts zeroed. `stream` is 1 or 2. */
bool relay_open(relay *r, int stream, const launch_request *request);
/* Passes on what has been written so far, even if a survivor of the game still holds the pipe. */
void relay_close(relay *r);

#endif
