/* A copy of the newest frame, which spares a report the decoding of a keyframe interval for last.jpg. Any thread.
 */
#ifndef CRASHCAM_RECORDER_CANVAS_H
#define CRASHCAM_RECORDER_CANVAS_H

#include <stdint.h>

typedef struct kept_canvas kept_canvas;

kept_canvas *canvas_create(uint32_t width, uint32_t height);
void canvas_destroy(kept_canvas *k); /* accepts null */

void canvas_keep(kept_canvas *k, const uint8_t *nv12, uint32_t stride, int64_t time_ns);
/* NV12 with no padding, to be freed. Null if there is no frame or no memory. */
uint8_t *canvas_copy(kept_canvas *k, int64_t *time_ns);

#endif
