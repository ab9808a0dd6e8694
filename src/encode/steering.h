/* Decides what becomes of each frame, so that every kind of encoder keeps to the budget and a still picture rests.
 */
#ifndef CRASHCAM_ENCODE_STEERING_H
#define CRASHCAM_ENCODE_STEERING_H

#include "encode/budget.h"
#include "encode/codec.h"
#include "encode/still.h"

typedef struct steering {
    steering_kind kind;
    budget budget;
    stillness stillness;
    codec_aim aim;   /* for the next opening or frame */
    bool at_rest;    /* the picture has been still for a while */
    bool sharpened;  /* the codec was opened for this still picture */
    int64_t sent_ns; /* of the last frame that was not left out */
} steering;

/* For a row that is about to be opened. `s` is zero, or has been started before. */
void steering_start(steering *s, steering_kind kind, const video_config *config);
/* Frees the copy of the last picture. Steering can go on. */
void steering_forget(steering *s);

typedef enum frame_fate {
    FRAME_LEFT_OUT, /* the same as the one before */
    FRAME_ENCODED,
    FRAME_REOPENS /* the codec must be opened again with the new aim, which makes a keyframe */
} frame_fate;

/* Once for each frame. `keyframe`: it has to be one. */
frame_fate steering_plan(steering *s, const picture *frame, int64_t time_ns, bool keyframe);
/* For each packet. False if the budget cannot bear it: throw it away, and encode its frame again as for
 * FRAME_REOPENS. */
bool steering_accepts(steering *s, const codec_packet *packet);

#endif
