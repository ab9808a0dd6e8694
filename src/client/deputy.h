/* What a recording's owner does on the disk when no recorder can, so that recovery brings back nothing against the
 * player's wish. */
#ifndef CRASHCAM_CLIENT_DEPUTY_H
#define CRASHCAM_CLIENT_DEPUTY_H

#include "channel/channel.h"

/* Starts zeroed. */
typedef struct deputy {
    int64_t discarded_ns;    /* the discard that it carried out */
    char hold[OS_PATH_SIZE]; /* the hold file that it made, or empty */
} deputy;

/* Carries out a discard or a withdrawal of consent that the recorder has not. Call it every so often. */
void deputy_act(deputy *d, const channel *c, bool recorder_is_gone_for_good);
/* Removes the ring and the snapshot. */
void deputy_remove_footage(const channel *c);

#endif
