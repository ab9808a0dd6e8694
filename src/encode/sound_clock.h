/* Works out when each sample is heard, from the times of the game's calls, which jitter, bunch, drift and stop.
 * All times are in samples at 48 kHz. A position counts the samples of the stream so far. */
#ifndef CRASHCAM_ENCODE_SOUND_CLOCK_H
#define CRASHCAM_ENCODE_SOUND_CLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SOUND_RATE 48000
#define SOUND_CLOCK_MAX_DOUBTS 256
/* The most that the stream may be ahead of the calls, and the most that waits for a decision. */
#define SOUND_CLOCK_MAX_LEAD (SOUND_RATE * 3 / 2)

/* A call said that `position` is heard at `time`. */
typedef struct sound_claim {
    int64_t position, time;
} sound_claim;

/* Zero is a valid start. */
typedef struct sound_clock {
    bool running;
    int64_t origin;              /* position p is heard at origin + p */
    int64_t call_time, call_end; /* of the latest call, with all its blocks */
    bool call_is_timely;
    double lag;       /* how much later than the stream the calls come, smoothed */
    int64_t lag_time; /* of its last update */
    size_t doubt_count;
    sound_claim doubts[SOUND_CLOCK_MAX_DOUBTS]; /* claims not yet judged, oldest first */
} sound_clock;

/* A block of `length` samples is about to join the stream. False if it must be left out, because the game gives
 * sound faster than it can be heard. Call sound_clock_settle after each. */
bool sound_clock_admit(sound_clock *clock, sound_claim block, int64_t length);

/* Judges the calls so far; with `final`, without waiting for more. Returns how far the stream, now of length
 * `end`, is heard from `*origin`, and true if a new origin holds from there on: then call it again. */
bool sound_clock_settle(sound_clock *clock, int64_t end, bool final, int64_t *until, int64_t *origin);

/* By what fraction to lengthen the coming samples, to follow the drift. */
double sound_clock_stretch(const sound_clock *clock);

#endif
