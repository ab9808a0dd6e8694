/* Any PCM from the game to AAC-LC at 48 kHz in stereo, kept in step with the monotonic clock.
 * One thread at a time. */
#ifndef CRASHCAM_ENCODE_SOUND_H
#define CRASHCAM_ENCODE_SOUND_H

#include "os/text.h"

#include <stdint.h>

/* Already validated against the ranges of crashcam_audio. The samples may be anything, NaN included. */
typedef struct sound_block {
    const void *data;
    int64_t time_ns; /* when the first sample is heard, as far as the time of the game's call tells: it jitters */
    uint32_t frames, channels, sample_rate;
    uint32_t format; /* CRASHCAM_AUDIO_* */
} sound_block;

/* One raw packet of 1024 samples. `time_ns` is when the first sample that it decodes to is heard, so the
 * encoder's delay is already taken off. Times rise; in unbroken sound they are 1024 samples apart. */
typedef void (*sound_packet_callback)(void *user, const uint8_t *data, size_t size, int64_t time_ns);

typedef struct sound_encoder sound_encoder;

sound_encoder *sound_open(sound_packet_callback on_packet, void *user, problem *why);
void sound_close(sound_encoder *encoder); /* accepts null */

/* Follows drift, gaps and changes of format. */
bool sound_encode(sound_encoder *encoder, const sound_block *block, problem *why);
/* Gets out the samples still held. Encoding can go on afterwards, at the price of a seam of about 40 ms. */
void sound_drain(sound_encoder *encoder);
/* Forgets the samples still held. */
void sound_restart(sound_encoder *encoder);

#endif
