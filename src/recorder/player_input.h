/* Moves the player's input from the channel, through the filter, to the ring. One thread. */
#ifndef CRASHCAM_RECORDER_PLAYER_INPUT_H
#define CRASHCAM_RECORDER_PLAYER_INPUT_H

#include "input/filter.h"
#include "recorder/writer.h"

typedef struct player_input {
    channel *channel;
    int64_t fenced_ns;
    input_filter filter;
} player_input;

void player_input_open(player_input *p, channel *c, writer *w);
/* Until the next call, only what has come by now is moved. */
void player_input_fence(player_input *p);
/* Nothing later than `last_ns` is recorded, or counts towards naming a key. `hurry` is as for marks. */
void player_input_move(player_input *p, int64_t last_ns, bool hurry);

#endif
