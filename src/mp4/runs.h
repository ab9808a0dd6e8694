/* How the tracks are interleaved: a run is a stretch of video, followed by the sound that starts during it. It
 * makes a chunk of each track in a plain file, and a fragment in a fragmented one. */
#ifndef CRASHCAM_MP4_RUNS_H
#define CRASHCAM_MP4_RUNS_H

#include "mp4/mp4.h"

typedef struct mp4_span {
    uint32_t first, end; /* indexes of samples */
    uint64_t start_ticks, end_ticks;
    uint64_t bytes;
} mp4_span;

typedef struct mp4_run {
    mp4_span spans[MP4_TRACKS];
    uint32_t number;       /* from 1 */
    uint64_t bytes_before; /* of the samples in all earlier runs */
} mp4_run;

/* Steps to the next run, from a zeroed one at first. False after the last. */
bool mp4_next_run(const mp4_movie *movie, mp4_run *run);
uint64_t mp4_run_bytes(const mp4_run *run);
/* All the samples of a track. */
mp4_span mp4_whole_track(const mp4_movie *movie, mp4_track_id track);

#endif
