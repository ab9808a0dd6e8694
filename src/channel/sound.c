/* The queue of sound. */
#include "channel/sound.h"

#include "channel/layout.h"

#define SAMPLES_AT offsetof(channel_sound, samples)

size_t channel_sound_frame_bytes(uint32_t format, uint32_t channels, uint32_t sample_rate)
{
    size_t sample_bytes = format == CRASHCAM_AUDIO_F32 ? 4 : format == CRASHCAM_AUDIO_S16 ? 2 : 0;
    return channels <= 8 && sample_rate >= 8000 && sample_rate <= 192000 ? sample_bytes * channels : 0;
}

void channel_push_sound(channel *c, const channel_sound *block, size_t sample_bytes)
{
    queue_push(c->sound.q, block, SAMPLES_AT + sample_bytes);
}

void channel_fence_sound(channel *c)
{
    queue_fence(&c->sound);
}

bool channel_next_sound(channel *c, bool hurry, channel_sound *block, size_t *sample_bytes)
{
    size_t size = 0;
    bool found = queue_pop(&c->sound, os_now_ns(), hurry, block, &size);
    queue_count_lost(&c->sound, &c->shared->lost_sound);
    *sample_bytes = found && size > SAMPLES_AT ? size - SAMPLES_AT : 0;
    return found;
}
