/* Keeps the door of `crashcam run`, at which a game that has lost its way asks for the recording's memory. */
#ifndef CRASHCAM_LAUNCH_LINUX_DOORMAN_H
#define CRASHCAM_LAUNCH_LINUX_DOORMAN_H

#include "launch/launch.h"

typedef struct doorman {
    int door;  /* to poll; or -1 */
    int games; /* the socket that the game inherits, or -1 */
} doorman;

#define DOORMAN_CLOSED ((doorman){-1, -1})

/* Where the system allows no such socket, the game is left with its environment. */
void doorman_open(doorman *d, const launch_request *request);
/* Answers those who are waiting. */
void doorman_answer(doorman *d, const launch_request *request);
void doorman_close(doorman *d);

#endif
