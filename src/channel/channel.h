/* The shared memory between the game and the recorder. Each other header of this room is one thing that crosses
 * it. A dying game can overwrite any of it, so every read is checked, and says what it gives for a broken value.
 */
#ifndef CRASHCAM_CHANNEL_CHANNEL_H
#define CRASHCAM_CHANNEL_CHANNEL_H

#include "channel/settings.h"
#include "os/text.h"

typedef struct channel channel;

channel *channel_create(const settings *s, problem *why);
/* Opens the memory of this name. The second takes memory that is open already, whatever the result. */
channel *channel_open(const char *name, problem *why);
channel *channel_from_memory(os_shared *memory, problem *why);
void channel_close(channel *c); /* accepts null */

/* Private copies, checked when the channel was opened. */
const settings *channel_settings(const channel *c);
os_process channel_owner(const channel *c);
int64_t channel_started_ns(const channel *c);
os_shared *channel_memory(const channel *c);
/* Whether its owner is of an older release, and so left out something that this one uses. */
bool channel_is_older(const channel *c);

typedef struct channel_key {
    uint32_t turn;
    int64_t since_ns;
} channel_key;

/* Makes the caller the one writer of the game's masks, tags and the like. Nobody does more than copy under it, and
 * one who keeps it for 250 ms is taken for dead, so the wait is bounded even on a scribbled channel. */
channel_key channel_lock(channel *c);
/* For the render thread. `key` starts zeroed, and is kept between tries to time whoever has the lock. */
bool channel_try_lock(channel *c, channel_key *key);
void channel_unlock(channel *c, channel_key key);

/* Wakes the recorder's encoding thread, which waits until the count is no longer `seen`. */
void channel_wake(channel *c);
uint32_t channel_wake_count(const channel *c);
void channel_wait(channel *c, uint32_t seen, uint32_t timeout_ms);

#endif
