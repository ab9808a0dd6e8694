/* The sound streams that `--sound` taps, on their way to the recorder, which mixes them. They share the queue of a
 * linked game's sound. Pushing takes no lock and allocates nothing. */
#ifndef CRASHCAM_CHANNEL_STREAMS_H
#define CRASHCAM_CHANNEL_STREAMS_H

#include "channel/sound.h"

/* What the game made before a pause ended, or before a discard, is still in its buffers for this long after. */
#define STREAM_BUFFERED_NS (250 * NS_PER_MS)

/* Interleaved and little-endian. Integers are signed, but for those of one byte. */
typedef struct stream_format {
    uint32_t sample_rate, channels, sample_bytes;
    bool is_float;
} stream_format;

/* One thread at a time. */
typedef struct sound_stream {
    stream_format format;
    uint32_t number;
    uint64_t pause_seen;
    int64_t quiet_until_ns;
} sound_stream;

/* False for a format that cannot be recorded. */
bool channel_open_stream(channel *c, stream_format format, sound_stream *stream);
/* `time_ns` is when the first sample is heard. Leaves out what a pause covers. */
void channel_push_stream(channel *c, sound_stream *stream, const void *data, size_t frames, int64_t time_ns);

/* Makes a block from the queue a plain one, and returns its stream's number; 0 for a linked game's own sound. */
uint32_t channel_take_stream_number(channel_sound *block);

#endif
