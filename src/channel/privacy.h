/* Masks, pause, discard and consent. They are in the channel because under `crashcam run` the game may set them
 * while a hook does the capturing. */
#ifndef CRASHCAM_CHANNEL_PRIVACY_H
#define CRASHCAM_CHANNEL_PRIVACY_H

#include "channel/channel.h"

typedef struct channel_masks {
    uint32_t count, lingering_count;
    crashcam_rect rects[CRASHCAM_MAX_MASKS];
    crashcam_rect lingering[CRASHCAM_MAX_MASKS];
    uint32_t last_present[CRASHCAM_MAX_MASKS]; /* that each lingering one covers */
} channel_masks;

/* The counts and rectangles are the caller's to check. */
bool channel_read_masks(const channel *c, channel_masks *masks);
/* Under the channel's lock. */
void channel_write_masks(channel *c, const channel_masks *masks);

void channel_pause(channel *c);
/* Ends a pause, if there is one, from the present with this number on. */
void channel_resume(channel *c, uint64_t first_present);
/* Whether a pause covers the present with this number. A broken word counts as a pause. */
bool channel_is_paused(const channel *c, uint64_t present);

typedef enum pause_history { PAUSE_NEVER, PAUSE_NOW, PAUSE_ENDED } pause_history;
/* A broken word gives PAUSE_NEVER. */
pause_history channel_pause_history(const channel *c);

/* Asks for all that is older than now to be wiped, and returns that time. Takes the channel's lock. */
int64_t channel_discard(channel *c);
/* The time of the last discard that was asked for, and of the last that a recorder has carried out; else 0. */
int64_t channel_discarded_ns(const channel *c);
int64_t channel_wiped_ns(const channel *c);
void channel_set_wiped_ns(channel *c, int64_t discarded_ns);

/* Async-signal-safe. `stored`: the caller puts it in the directory itself, so the recorder need not. */
void channel_set_upload_allowed(channel *c, bool allowed, bool stored);
bool channel_upload_allowed(const channel *c, bool if_broken);
bool channel_consent_is_stored(const channel *c, bool allowed);

#endif
