/* What each helper does, for helpers.c. */
#ifndef CRASHCAM_OUTSIDE_PARTS_H
#define CRASHCAM_OUTSIDE_PARTS_H

#include "channel/outside.h"

/* Each returns when the recording is over, or has no more use for it. */
void window_capture_run(channel *c, uint64_t kin_mark);
void sound_capture_run(channel *c, uint64_t kin_mark);

/* False, with the reason, where starting the helper would be of no use. A reason may be empty. */
bool window_capture_needs_helper(problem *why);
bool sound_capture_needs_helper(problem *why);

/* Cheap enough for every frame. `look_ns` starts as 0, and is kept between calls. */
bool outside_is_over(const channel *c, int64_t *look_ns);

#endif
