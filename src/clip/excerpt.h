/* Finds the frames and the sound of a window in a ring, and gives each its time in the clip. */
#ifndef CRASHCAM_CLIP_EXCERPT_H
#define CRASHCAM_CLIP_EXCERPT_H

#include "clip/clip.h"
#include "mp4/mp4.h"

typedef struct piece {
    ring_place place;
    int64_t at_ns; /* clip time, counted from the start of the last frame: a later start leaves it true */
} piece;

typedef struct piece_list {
    piece *items; /* oldest first */
    uint32_t count, capacity;
} piece_list;

typedef struct excerpt {
    piece_list frames; /* every one can be decoded, so the first is a keyframe */
    piece_list sounds;
    int64_t last_frame_ns; /* real time at which the last frame was last presented */
    int64_t end_ns;        /* in clip time, as at_ns */
    bool shortened;        /* the window goes on before it, but that was sure not to fit */
} excerpt;

/* Replaces what `e` holds, reading only as far back as the window or `max_bytes` reaches. Unless `careful`, it
 * trusts the head of each record, and damaged data comes to light when it is read. */
bool excerpt_find(excerpt *e, ring *r, const clip_request *request, uint64_t max_bytes, bool careful,
                  problem *why);
void excerpt_free(excerpt *e);

/* Clip time, as at_ns, of any moment. False for one that the clip leaves out: beyond the first 2 s of a stall,
 * or after the end. `*at_ns` is then the time at which the clip skips it. */
bool excerpt_time(const excerpt *e, int64_t time_ns, int64_t *at_ns);

/* Reads a record of the video or sound lane. One that the MP4 could not hold counts as lost. */
ring_read_result excerpt_read(ring *r, ring_lane lane, const ring_place *place, uint8_t *out, problem *why);
/* The same for a record whose data is not wanted. With `config`, also gives a keyframe's parameter sets. */
ring_read_result excerpt_check(ring *r, ring_lane lane, const ring_place *place, avcc_config *config,
                               problem *why);

/* Sets `why` and returns false. */
bool excerpt_no_memory(problem *why);

#endif
