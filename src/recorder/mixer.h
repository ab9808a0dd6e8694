/* Mixes the game's tapped sound streams into one, each at its own time. One thread. */
#ifndef CRASHCAM_RECORDER_MIXER_H
#define CRASHCAM_RECORDER_MIXER_H

#include "encode/sound.h"

/* How long the mix should wait for a stream that is late. */
#define MIXER_PATIENCE_MS 300

typedef struct mixer mixer;

/* Nothing before `start_ns` will be in the mix. Null for want of memory. */
mixer *mixer_create(int64_t start_ns);
void mixer_destroy(mixer *m); /* accepts null */

/* `stream` is not 0. Sound for a time that has been released, or lies more than 4 s after it, is left out. */
bool mixer_add(mixer *m, uint32_t stream, const sound_block *block, problem *why);
/* Hands over the mix up to this time, as stereo floats. While every stream rests there is none. */
void mixer_release(mixer *m, int64_t until_ns, void (*take)(void *user, const sound_block *block), void *user);

#endif
