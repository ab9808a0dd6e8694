/* Turns an excerpt into the samples of an MP4 that fits a number of bytes. */
#ifndef CRASHCAM_CLIP_LAYOUT_H
#define CRASHCAM_CLIP_LAYOUT_H

#include "clip/excerpt.h"

typedef struct layout {
    mp4_movie movie;
    avcc_config config;
    uint64_t bytes;
    uint32_t first_frame; /* of the excerpt */
    bool shortened;
    mp4_sample *samples[MP4_TRACKS];
    const ring_place **packets; /* for each sound sample; null for silence */
} layout;

/* One AAC-LC packet of silence. */
extern const uint8_t layout_silence[6];

/* Replaces `l` by the longest clip that fits: it starts at a later keyframe and, at the last, gives up its sound.
 * If nothing fits, `l` is the smallest clip. The excerpt must have a frame, and must outlive `l`. */
ring_read_result layout_fit(layout *l, const excerpt *e, ring *r, const clip_request *request, uint64_t max_bytes,
                            problem *why);
void layout_free(layout *l);

#endif
