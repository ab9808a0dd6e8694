/* Copies a layout's samples from the ring into an MP4 file, through one small buffer. */
#ifndef CRASHCAM_CLIP_OUTPUT_H
#define CRASHCAM_CLIP_OUTPUT_H

#include "clip/layout.h"

typedef enum output_result {
    OUTPUT_WRITTEN,
    OUTPUT_LOST,      /* a record is damaged, or the recording has overwritten it */
    OUTPUT_DISK_FULL, /* `why` and os_last_error() have the system's own words */
    OUTPUT_FAILED
} output_result;

/* Leaves no file unless it is written. On a full disk, `*room_bytes` is how much the file could take. */
output_result output_write(const layout *l, const excerpt *e, ring *r, const char *path, uint64_t *room_bytes,
                           problem *why);

#endif
