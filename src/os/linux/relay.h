/* Stands between a game and one of our standard streams, so that its output can be read on the way. */
#ifndef CRASHCAM_OS_LINUX_RELAY_H
#define CRASHCAM_OS_LINUX_RELAY_H

#include "os/launch.h"

typedef struct relay {
    int stream;
    int ours, games; /* the two ends, or -1 */
} relay;

bool relay_open(relay *r, int stream);
/* Passes on what is waiting, without waiting for more. */
void relay_pump(relay *r, const os_launch_request *request);
/* If the game's end is still open somewhere, leaves a process that passes its output on, so that whoever outlives
 * us is not killed by a broken pipe. */
void relay_hand_over(relay *r);
void relay_close_games_end(relay *r);
void relay_close(relay *r);

#endif
