/* The process that owns a recording, a linked game or `crashcam run`: it makes the channel, starts the recorder,
 * and on a thread of its own starts it again if it dies and passes its messages on. */
#ifndef CRASHCAM_CLIENT_OWNER_H
#define CRASHCAM_CLIENT_OWNER_H

#include "channel/channel.h"

enum { OWNER_MOST_RESTARTS = 5 };

typedef struct owner_request {
    const settings *settings; /* its id is made here */
    const char *recorder_path;
    bool upload_allowed;
    void (*on_message)(void *user, const channel_message *message);
    void *user;
} owner_request;

typedef struct owner owner;

/* Makes the directories and the channel. */
crashcam_result owner_create(const owner_request *request, owner **out, problem *why);
crashcam_result owner_start(owner *o, problem *why);
channel *owner_channel(const owner *o);
bool owner_recorder_alive(owner *o);

/* After a recording has ended, starts the next one on the same channel. */
void owner_renew(owner *o);
/* Ends the recording cleanly, unless it has ended, and waits a bounded time for the ring to go. */
void owner_stop(owner *o);
/* Passes on the last messages. The channel stays open, and becomes the caller's to close. Accepts null. */
void owner_destroy(owner *o);

#endif
