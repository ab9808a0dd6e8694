/* Moves the player's input from the channel, through the filter, to the ring. One thread. */
#ifndef CRASHCAM_RECORDER_PLAYER_INPUT_H
#define CRASHCAM_RECORDER_PLAYER_INPUT_H

#include "input/filter.h"
#include "recorder/writer.h"

typedef struct player_input {
    channel *channel;
    recorder_state *state;
    bool may_be_blind; /* input was asked for, and nobody has seen or missed it yet */
    int64_t fenced_ns, first_frame_ns;
    input_filter filter;
} player_input;

void player_input_open(player_input *p, channel *c, recorder_state *state, writer *w);
/* Until the next call, only what has come by now is moved. */
void player_input_fence(player_input *p);
/* Nothing later than `last_ns` is recorded, or counts towards naming a key. `hurry` is for a cut. */
void player_input_move(player_input *p, int64_t last_ns, bool hurry);

#endif
