/* The thread that empties the channel and encodes. It never syncs, cuts or sends. */
#ifndef CRASHCAM_RECORDER_INTAKE_H
#define CRASHCAM_RECORDER_INTAKE_H

#include "recorder/writer.h"

typedef struct intake intake;

intake *intake_start(channel *c, recorder_state *state, writer *w);
/* Later frames stay in the channel, for a recording that may follow. INT64_MAX opens it again. */
void intake_close_at(intake *in, int64_t time_ns);
/* Asks it to end; it has once intake_has_ended, and intake_destroy then does not wait. */
void intake_end(intake *in);
bool intake_has_ended(const intake *in);
void intake_destroy(intake *in);

/* Returns once all that reached the channel by `until_ns` can be read from the ring. With `drain`, so can what
 * the encoders held back, at the price of a keyframe or a seam in the sound. One caller at a time. */
void intake_catch_up(intake *in, int64_t until_ns, bool drain);

#endif
