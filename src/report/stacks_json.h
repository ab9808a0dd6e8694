/* The fields of report.json that say where the game was: `fault`, `exception`, `threads` and `modules`. */
#ifndef CRASHCAM_REPORT_STACKS_JSON_H
#define CRASHCAM_REPORT_STACKS_JSON_H

#include "report/json.h"
#include "stacks/stacks.h"

void stacks_json_put(json_node root, const stacks *s);
/* The modules and threads, as far as they make sense; any JSON is safe. `out` is to stacks_clear. */
void stacks_json_read(const cJSON *report, stacks *out);
/* Replaces the frames of a report by those of `s`, which was read from it. False for want of memory. */
bool stacks_json_replace_frames(cJSON *report, const stacks *s);

/* A generous guess at what stacks_json_put adds to the text. */
uint64_t stacks_json_likely_bytes(const stacks *s);

#endif
