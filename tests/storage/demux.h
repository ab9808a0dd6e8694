/* A strict MP4 reader for the tests, which shares no code with the muxer. Anything amiss fails the test. */
#ifndef CRASHCAM_TESTS_DEMUX_H
#define CRASHCAM_TESTS_DEMUX_H

#include "support/check.h"

typedef struct demuxed_sample {
    uint64_t offset;
    int64_t start_ticks;
    uint32_t size, ticks;
    bool keyframe;
} demuxed_sample;

typedef struct demuxed_track {
    demuxed_sample *samples;
    uint32_t count, rate;
    int64_t end_ticks;
} demuxed_track;

typedef struct demuxed {
    uint8_t *file;
    uint64_t size;
    demuxed_track video, sound;
    int64_t stated_duration_us;
    uint32_t fragments;
} demuxed;

demuxed demux(const char *path);
/* Takes over `front`, from malloc: all that comes before the samples of a plain file of `size` bytes. */
demuxed demux_front(uint8_t *front, uint64_t size);
void demux_free(demuxed *d);

/* When a sample starts; for `count`, when the track ends. */
int64_t demux_ns(const demuxed_track *track, uint32_t index);

#endif
