/* Runs the program of `--on-report`. */
#ifndef CRASHCAM_RECORDER_ON_REPORT_H
#define CRASHCAM_RECORDER_ON_REPORT_H

#include "recorder/state.h"

/* `name` is that of the report's folder. Waits for the program, a minute at most, and tells of its output and
 * its failure. */
void on_report_run(channel *c, recorder_state *state, const char *name);

#endif
