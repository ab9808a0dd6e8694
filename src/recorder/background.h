/* What follows a report, or is left from earlier runs: recovery, `--on-report` and sending. Each can be
 * slow, so none is done on a thread that records or cuts. */
#ifndef CRASHCAM_RECORDER_BACKGROUND_H
#define CRASHCAM_RECORDER_BACKGROUND_H

#include "recorder/state.h"

typedef struct background background;

background *background_start(channel *c, recorder_state *state);
/* Waits for those that are left. */
void background_finish(background *b);

/* Applies retention, and queues the rest. With `--on-report` the outcome has a lock, which this takes over.
 * `is_earlier`: the report was recovered. */
void background_after_report(background *b, const report_outcome *outcome, bool is_earlier);

#endif
