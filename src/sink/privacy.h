/* The masks and the pause, for the rest of the library. */
#ifndef CRASHCAM_SINK_PRIVACY_H
#define CRASHCAM_SINK_PRIVACY_H

#include "sink/state.h"

/* Works out the frame's masks on the canvas. */
void privacy_cover(crashcam *cam, const sink_picture *picture, bool masks_are_valid, uint64_t present,
                   sink_frame *frame);
bool privacy_masks_are_valid(const crashcam_rect *rects, size_t count);
/* Ends a pause and the standing masks that a process which has gone left behind. */
void privacy_reset(channel *c);

#endif
