/* Masks that follow Controls. */
#ifndef CRASHCAM_GODOT_MASKS_H
#define CRASHCAM_GODOT_MASKS_H

#include "crashcam.h"
#include "engine.h"

/* Any thread. A Control that is freed is forgotten. */
void masks_add(uint64_t control_id);
void masks_remove(uint64_t control_id);

/* Notes where each Control is. Scripts can move one both just before a draw and just after it, so call it then. */
void masks_observe(const variant *root);
/* Gives what covers every place noted since the last call, and returns how many rectangles that is. */
uint32_t masks_take(crashcam_rect rects[CRASHCAM_MAX_MASKS]);

#endif
