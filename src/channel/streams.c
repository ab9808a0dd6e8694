/* Tapped sound streams. A stream's number is in the upper bits of a block's format, so that a recorder that knows
 * of no streams passes over the block. */
#include "channel/streams.h"

#include "channel/layout.h"

#include <string.h>

enum { NUMBER_SHIFT = 4, MOST_NUMBER = UINT16_MAX >> NUMBER_SHIFT };

bool channel_open_stream(channel *c, stream_format format, sound_stream *stream)
{
    outside_section *section = c->sections[SECTION_OUTSIDE];
    bool known = format.is_float ? format.sample_bytes == 4 : format.sample_bytes >= 1 && format.sample_bytes <= 4;
    if (!section || !known ||
        !channel_sound_frame_bytes(CRASHCAM_AUDIO_F32, format.channels, format.sample_rate)) {
        return false;
    }
    *stream = (sound_stream){.format = format,
                             .number = (uint32_t)(atomic_fetch_add(&section->streams, 1) % MOST_NUMBER) + 1};
    return true;
}

/* Any change of the word counts, since a whole pause can pass between two pushes. */
static int64_t first_time_allowed(channel *c, sound_stream *stream)
{
    uint64_t pause = atomic_load(&c->shared->paused);
    bool has_changed = pause != stream->pause_seen && channel_pause_history(c) != PAUSE_NEVER;
    stream->pause_seen = pause;
    bool is_paused = channel_is_paused(c, channel_presents(c) + 1);
    if (is_paused || has_changed) {
        stream->quiet_until_ns = os_now_ns() + STREAM_BUFFERED_NS;
    }
    return is_paused || channel_is_off(c) ? INT64_MAX : stream->quiet_until_ns;
}

/* Integers of every width become 16 bits. */
static void copy_samples(uint8_t *out, const uint8_t *in, size_t count, stream_format format)
{
    if (format.is_float || format.sample_bytes == 2) {
        memcpy(out, in, count * format.sample_bytes);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        const uint8_t *top = in + (i + 1) * format.sample_bytes - 1;
        out[2 * i] = format.sample_bytes == 1 ? 0 : top[-1];
        out[2 * i + 1] = format.sample_bytes == 1 ? *top ^ 0x80 : *top;
    }
}

void channel_push_stream(channel *c, sound_stream *stream, const void *data, size_t frames, int64_t time_ns)
{
    stream_format format = stream->format;
    uint32_t kind = format.is_float ? CRASHCAM_AUDIO_F32 : CRASHCAM_AUDIO_S16;
    size_t frame_bytes = channel_sound_frame_bytes(kind, format.channels, format.sample_rate);
    size_t frames_per_block = CHANNEL_SOUND_BYTES / frame_bytes;
    int64_t allowed_ns = first_time_allowed(c, stream);
    for (size_t done = 0; done < frames; done += frames_per_block) {
        size_t count = frames - done < frames_per_block ? frames - done : frames_per_block;
        channel_sound block;
        block.time_ns = time_ns + (int64_t)done * NS_PER_SECOND / format.sample_rate;
        block.sample_rate = format.sample_rate;
        block.channels = (uint16_t)format.channels;
        block.format = (uint16_t)(kind | stream->number << NUMBER_SHIFT);
        if (block.time_ns >= allowed_ns) {
            copy_samples(block.samples, (const uint8_t *)data + done * format.channels * format.sample_bytes,
                         count * format.channels, format);
            channel_push_sound(c, &block, count * frame_bytes);
        }
    }
}

uint32_t channel_take_stream_number(channel_sound *block)
{
    uint32_t number = block->format >> NUMBER_SHIFT;
    block->format &= (1 << NUMBER_SHIFT) - 1;
    return number;
}
