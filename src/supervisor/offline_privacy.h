/* What a recording's owner does on the disk when no recorder can, so that recovery brings back nothing against the
 * player's wish. */
#ifndef CRASHCAM_SUPERVISOR_OFFLINE_PRIVACY_H
#define CRASHCAM_SUPERVISOR_OFFLINE_PRIVACY_H

#include "channel/channel.h"

/* Starts zeroed. */
typedef struct offline_privacy {
    int64_t discarded_ns;    /* the discard that it carried out */
    char hold[OS_PATH_SIZE]; /* the hold file that it made, or empty */
} offline_privacy;

/* Carries out a discard or a withdrawal of consent that the recorder has not. Call it every so often. */
void offline_privacy_enforce(offline_privacy *p, const channel *c, bool recorder_is_gone_for_good);
/* Removes the ring and the snapshot. */
void offline_privacy_remove_footage(const channel *c);
/* When the owner leaves: removes the privacy file, unless a ring is left that needs it. */
void offline_privacy_end(const channel *c);

#endif
