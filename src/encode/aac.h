/* Stereo samples, each placed at its time, to AAC-LC packets. Times are in samples at 48 kHz. */
#ifndef CRASHCAM_ENCODE_AAC_H
#define CRASHCAM_ENCODE_AAC_H

#include "encode/sound.h"

typedef struct aac_track aac_track;

aac_track *aac_open(sound_packet_callback on_packet, void *user, problem *why);
void aac_close(aac_track *track); /* accepts null */

/* Samples for a time that is already written are dropped. A short gap becomes silence; a long one has no packets.
 * These two return FFmpeg's error codes. */
int aac_write(aac_track *track, int64_t time, const float *left, const float *right, int64_t count);
/* Gets every sample written so far out of the encoder, and with `deliver` to the callback. */
int aac_flush(aac_track *track, bool deliver);

#endif
