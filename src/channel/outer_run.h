/* The channel of the `crashcam run` that this process is under, by whichever road is open. */
#ifndef CRASHCAM_CHANNEL_OUTER_RUN_H
#define CRASHCAM_CHANNEL_OUTER_RUN_H

#include "channel/channel.h"

typedef struct outer_run {
    channel *channel; /* null if there is no run, or no way to it */
    bool masked;      /* it has masks, or had them */
    bool may_live;
} outer_run;

/* Where there is a run and no channel, `why` says what stood in the way. May wait for the run to answer. */
outer_run channel_find_outer_run(problem *why);

/* For the run itself, between two recordings: moves the channel to memory that can be handed into a sandbox. Those
 * who had joined stay behind. Whatever the result, the channel is then ready for the next recording. */
bool channel_move_for_sandbox(channel *c);

#endif
