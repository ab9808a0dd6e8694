/* The player's input in a report: read from the ring, told as marks, and listed for the page's overlay. */
#ifndef CRASHCAM_REPORT_INPUT_H
#define CRASHCAM_REPORT_INPUT_H

#include "clip/clip.h"
#include "report/json.h"
#include "report/timeline.h"

/* Fills `out->input`, and adds up to TIMELINE_MAX_MARKS marks. */
bool input_gather(ring *r, const timeline_span *span, timeline *out, problem *why);

/* Adds `input`, unless there is none: the events in the clip, after those that set the scene at its start. */
void input_json_put(json_node root, const timeline *t, const clip *footage, int64_t cut_ns);

#endif
