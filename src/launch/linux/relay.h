/* Stands between a game and one of our standard streams, so that its output can be read on the way. */
#ifndef CRASHCAM_LAUNCH_LINUX_RELAY_H
#define CRASHCAM_LAUNCH_LINUX_RELAY_H

#include "launch/launch.h"

typedef struct relay {
    int stream;
    int ours, games; /* the two ends, or -1 */
    int lifeline;    /* its closing wakes the standby */
} relay;

#define RELAY_CLOSED(stream) ((relay){stream, -1, -1, -1})

/* Also starts a standby process that passes the output on once we have closed the relay or been killed, so that
 * whoever outlives us does not die of a broken pipe. */
bool relay_open(relay *r, int stream);
/* Whether our stdout and stderr lead to one file, pipe or terminal. */
bool relay_streams_are_one(void);
bool relay_is_standby(uint32_t pid);
/* Passes on what is waiting, without waiting for more. */
void relay_pump(relay *r, const launch_request *request);
void relay_close_games_end(relay *r);
void relay_close(relay *r);

#endif
