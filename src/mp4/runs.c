/* Divides a movie into runs. */
#include "mp4/runs.h"

/* A player that reads a plain file in order finds the sound this close to its picture. */
#define CHUNK_TICKS (MP4_VIDEO_RATE / 2)
/* With the most sound that it can have, a fragment stays within its signed 32-bit offsets. */
#define FULL_RUN_BYTES (UINT64_C(256) << 20)

static void take_sample(const mp4_track *track, mp4_span *span)
{
    const mp4_sample *sample = &track->samples[span->end++];
    span->end_ticks += sample->ticks;
    span->bytes += sample->size;
}

static bool video_is_full(const mp4_movie *movie, const mp4_span *video)
{
    if (video->end == movie->tracks[MP4_VIDEO].count || video->bytes >= FULL_RUN_BYTES) {
        return true;
    }
    return movie->fragmented ? movie->tracks[MP4_VIDEO].samples[video->end].keyframe
                             : video->end_ticks - video->start_ticks >= CHUNK_TICKS;
}

bool mp4_next_run(const mp4_movie *movie, mp4_run *run)
{
    mp4_span *video = &run->spans[MP4_VIDEO], *sound = &run->spans[MP4_SOUND];
    if (video->end == movie->tracks[MP4_VIDEO].count) {
        return false;
    }
    run->number++;
    run->bytes_before += mp4_run_bytes(run);
    for (int track = 0; track < MP4_TRACKS; track++) {
        mp4_span *span = &run->spans[track];
        *span = (mp4_span){span->end, span->end, span->end_ticks, span->end_ticks, 0};
    }
    do {
        take_sample(&movie->tracks[MP4_VIDEO], video);
    } while (!video_is_full(movie, video));
    bool is_last = video->end == movie->tracks[MP4_VIDEO].count;
    while (sound->end < movie->tracks[MP4_SOUND].count &&
           (is_last || sound->end_ticks * MP4_VIDEO_RATE < video->end_ticks * MP4_SOUND_RATE)) {
        take_sample(&movie->tracks[MP4_SOUND], sound);
    }
    return true;
}

uint64_t mp4_run_bytes(const mp4_run *run)
{
    return run->spans[MP4_VIDEO].bytes + run->spans[MP4_SOUND].bytes;
}

mp4_span mp4_whole_track(const mp4_movie *movie, mp4_track_id track)
{
    mp4_span span = {0};
    while (span.end < movie->tracks[track].count) {
        take_sample(&movie->tracks[track], &span);
    }
    return span;
}
