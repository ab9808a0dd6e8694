/* A compute pass on the RenderingDevice that makes a texture small, sRGB and RGBA. For the render thread. */
#ifndef CRASHCAM_GODOT_SHRINK_H
#define CRASHCAM_GODOT_SHRINK_H

#include "engine.h"
#include "sink/canvas.h"

/* `device` must stay valid until shrink_close. */
bool shrink_open(const variant *device, canvas largest, problem *why);
/* Queues the pass, and returns the buffer whose start it fills. */
variant shrink(const variant *texture, bool is_linear, uint32_t width, uint32_t height);
void shrink_close(void);

#endif
