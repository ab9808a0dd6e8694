/* The cut: chooses a window of a ring, lays it on the clip's own clip time, and streams it out as an MP4. */
#ifndef CRASHCAM_CLIP_CLIP_H
#define CRASHCAM_CLIP_CLIP_H

#include "mp4/aspect.h"
#include "ring/ring.h"

/* A frame lasts until the next one, and at most this long. */
#define CLIP_LONGEST_FRAME_NS (2 * NS_PER_SECOND)

typedef struct clip_request {
    int64_t cut_ns;      /* the last frame lasts until then; later records are left out */
    int64_t earliest_ns; /* earlier records are left out: they were discarded */
    uint64_t max_bytes;  /* of the whole file; 0: no cap */
    uint32_t window_ms;
    uint32_t width, height;
    pixel_aspect aspect;
    bool fragmented;
} clip_request;

typedef struct clip_facts {
    uint64_t bytes;
    uint32_t frames;
    uint32_t duration_ms;
    display_size shown;
    int64_t first_frame_ns, last_frame_ns; /* a still picture's last frame is its last repeat */
    bool has_sound;
    bool shortened; /* by `max_bytes` or a full disk */
} clip_facts;

typedef enum clip_result {
    CLIP_WRITTEN,
    CLIP_EMPTY, /* there is no footage that can be decoded, or none fits the cap; `why` says which */
    CLIP_FAILED
} clip_result;

typedef struct clip clip;

/* Writes the MP4 to `path`, without a sync. Leaves no file and a null `*out` unless it is written.
 * The ring may be written to meanwhile. */
clip_result clip_write(ring *r, const clip_request *request, const char *path, clip **out, problem *why);
void clip_free(clip *c); /* accepts null */

const clip_facts *clip_facts_of(const clip *c);
/* Where a moment of real time falls in the clip, in microseconds: negative before the first frame, and never
 * past the end. */
int64_t clip_time_us(const clip *c, int64_t time_ns);
/* When a frame starts in the clip, in microseconds. */
int64_t clip_frame_us(const clip *c, uint32_t frame);

/* The size of each lane that holds this window with room for an encoder that overshoots, and for recording to
 * go on while a cut reads. */
void clip_lane_bytes(uint32_t window_ms, uint32_t keyframe_ms, uint32_t bitrate_kbps, uint32_t fps,
                     uint64_t lane_bytes[RING_LANES]);

#endif
