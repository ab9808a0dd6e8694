/* Sound on its way to the recorder. Pushing takes no lock and makes no system call. */
#ifndef CRASHCAM_CHANNEL_SOUND_H
#define CRASHCAM_CHANNEL_SOUND_H

#include "channel/channel.h"

enum { CHANNEL_SOUND_BLOCKS = 512, CHANNEL_SOUND_BYTES = 4096 };

/* Sent only as far as its samples go. */
typedef struct channel_sound {
    int64_t time_ns;
    uint32_t sample_rate;
    uint16_t channels, format;
    uint8_t samples[CHANNEL_SOUND_BYTES];
} channel_sound;

/* The bytes of one sample in every channel; 0 if any of the three is out of range. */
size_t channel_sound_frame_bytes(uint32_t format, uint32_t channels, uint32_t sample_rate);
void channel_push_sound(channel *c, const channel_sound *block, size_t sample_bytes);

/* As channel_fence_marks and channel_next_mark. */
void channel_fence_sound(channel *c);
bool channel_next_sound(channel *c, bool hurry, channel_sound *block, size_t *sample_bytes);

#endif
