/* Keeps the directory's consent in step with that of a game which cannot do so itself: one of the first release,
 * one in a sandbox, or one with no DSN. */
#ifndef CRASHCAM_RECORDER_CONSENT_COPY_H
#define CRASHCAM_RECORDER_CONSENT_COPY_H

#include "recorder/state.h"

/* Starts zeroed. */
typedef struct consent_copy {
    bool is_known, allowed; /* what the game last said */
} consent_copy;

/* Returns whether consent has just been withheld, which is then synced. */
bool consent_copy_update(consent_copy *copy, const channel *c, recorder_state *state);

#endif
