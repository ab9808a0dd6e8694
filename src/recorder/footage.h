/* Takes frames and sound from the channel, encodes them, and queues the packets for the ring. One thread. */
#ifndef CRASHCAM_RECORDER_FOOTAGE_H
#define CRASHCAM_RECORDER_FOOTAGE_H

#include "recorder/writer.h"

typedef struct footage footage;

/* Opens the encoder, which can take a while. With none, recording turns itself off and says so. */
footage *footage_open(channel *c, recorder_state *state, writer *w);
void footage_close(footage *f); /* accepts null */

/* Encodes the oldest waiting frame, if it is no later than `until_ns`. False if there is none. */
bool footage_take_frame(footage *f, int64_t until_ns);
void footage_take_sound(footage *f, bool hurry);
/* Gets out what the encoders hold back. */
void footage_drain(footage *f);
/* Forgets the pictures that the encoder holds; the next is a keyframe. */
void footage_forget_pictures(footage *f);
/* Forgets what they hold, and passes over whatever is older than this from now on. */
void footage_discard(footage *f, int64_t before_ns);

#endif
