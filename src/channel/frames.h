/* The frame slots of the channel. The game never waits for one: when all are full it takes the oldest unread. */
#ifndef CRASHCAM_CHANNEL_FRAMES_H
#define CRASHCAM_CHANNEL_FRAMES_H

#include "channel/channel.h"

enum { CHANNEL_MOST_SLOTS = 16 };

typedef struct frames_shape {
    uint32_t stride; /* of a frame's rows */
    uint32_t slot_count;
    size_t slot_bytes;
    size_t offset; /* of the first slot in the channel's memory */
} frames_shape;

typedef struct frame_claim {
    uint32_t slot;
    uint32_t state; /* as this claim left it */
} frame_claim;

frames_shape frames_shape_of(const channel *c);
uint8_t *frames_memory(const channel *c, uint32_t slot);

/* ---- The game ---- */

/* Counts a drop if it had to take an unread frame. False if every slot is being written or read. */
bool frames_claim(channel *c, uint32_t member, frame_claim *claim);
void frames_publish(channel *c, frame_claim claim, int64_t time_ns);
/* Counts a due frame that will never be published. */
void frames_count_drop(channel *c);

/* `pid` is the member's while a thread of its own has frames to wait for and publish, and 0 when it has none. */
void frames_note_in_flight(channel *c, uint32_t member, uint32_t pid);
/* For a dying game: lets that thread of this process finish, whichever member it is of. Waits for at most
 * `timeout_ms` or a tenth of a second, and returns what is left of the first. Async-signal-safe. */
uint32_t frames_await_in_flight(const channel *c, uint32_t timeout_ms);

/* ---- The recorder ---- */

/* The oldest frame that is ready, unless it is later than `until_ns`. */
bool frames_take(channel *c, int64_t until_ns, frame_claim *claim, int64_t *time_ns);
/* Makes the frame that a dead recorder was reading ready again. */
void frames_resume(channel *c);
/* Frees the slots that a dead member was writing. */
void frames_forget_member(channel *c, uint32_t member);

/* ---- Either ---- */

void frames_release(channel *c, frame_claim claim);

#endif
