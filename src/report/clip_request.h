/* The cut that a report and a snapshot both make. */
#ifndef CRASHCAM_REPORT_CLIP_REQUEST_H
#define CRASHCAM_REPORT_CLIP_REQUEST_H

#include "clip/clip.h"
#include "report/recording.h"

static inline clip_request report_clip_request(const recording *rec, int64_t cut_ns)
{
    const settings *s = &rec->settings;
    return (clip_request){.cut_ns = cut_ns,
                          .earliest_ns = rec->discarded_ns,
                          .max_bytes = s->max_clip_bytes,
                          .window_ms = s->window_ms,
                          .width = s->width,
                          .height = s->height,
                          .aspect = {s->pixel_aspect_width, s->pixel_aspect_height},
                          .fragmented = s->fragmented != 0};
}

#endif
