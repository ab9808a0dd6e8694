/* Holds a clip to the scene: colours, masks, the order of the frames, and the last. */
#ifndef CRASHCAM_SELFTEST_JUDGE_H
#define CRASHCAM_SELFTEST_JUDGE_H

#include "selftest/demux.h"

#include <libavutil/frame.h>

/* All zero at first. */
typedef struct judgement {
    uint32_t latest; /* the number of the latest frame */
    uint32_t frames; /* those from 1 on */
    uint32_t masked_frames;
} judgement;

/* Each is false at the first thing that is wrong. `dropped` frames were counted as lost, and may be missing. */
bool judge_clip(judgement *j, demux_span file, uint64_t dropped, problem *why);

/* Its two parts: each decoded frame in turn, then the whole. */
bool judge_frame(judgement *j, const AVFrame *frame, problem *why);
bool judge_whole(const judgement *j, uint64_t dropped, problem *why);

#endif
