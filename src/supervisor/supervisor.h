/* What the owner of a recording, a linked game or `crashcam run`, does for it: makes the channel, starts the
 * recorder, and on a thread of its own starts it again if it dies and passes its messages on. */
#ifndef CRASHCAM_SUPERVISOR_SUPERVISOR_H
#define CRASHCAM_SUPERVISOR_SUPERVISOR_H

#include "channel/log.h"

enum { SUPERVISOR_MOST_RESTARTS = 5 };

/* What a game of this release loses with an older recorder or `run`. */
#define SUPERVISOR_OLDER_LACKS                                                                                \
    "it records, but without input, a save's words or after_ms. The first release also has no stacks, "       \
    "exceptions, "                                                                                            \
    "user, choice of what to send, sample rate or clip limit, takes a save's tags at the cut, and honours a " \
    "discard or a hold only for this recording and while it runs"

typedef struct supervisor_request {
    const settings *settings; /* its id is made here */
    const char *recorder_path;
    bool upload_allowed;
    void (*on_message)(void *user, const channel_message *message);
    void *user;
} supervisor_request;

typedef struct supervisor supervisor;

/* Makes the directories and the channel. */
crashcam_result supervisor_create(const supervisor_request *request, supervisor **out, problem *why);
crashcam_result supervisor_start(supervisor *sup, problem *why);
channel *supervisor_channel(const supervisor *sup);
/* The process that it started last. */
os_process supervisor_recorder(supervisor *sup);
bool supervisor_recorder_alive(supervisor *sup);

/* After a recording has ended, starts the next one on the same channel. */
void supervisor_renew(supervisor *sup);
/* Ends the recording cleanly, unless it has ended, and waits a bounded time for the ring to go. */
void supervisor_stop(supervisor *sup);
/* Passes on the last messages. The channel stays open, and becomes the caller's to close. Accepts null. */
void supervisor_destroy(supervisor *sup);

#endif
