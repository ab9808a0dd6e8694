/* Adds to a finished report what became known after it was made. */
#ifndef CRASHCAM_REPORT_AMEND_H
#define CRASHCAM_REPORT_AMEND_H

#include "report/report.h"

/* Gives a hang's report the signal and exit code of `ending`, and its id as `recording_id`, by which the report
 * can then be found too. A reader sees each file either as it was or as it becomes. When this returns true the
 * change is synced, so the ring may go. Fails if the report is gone or is not of a hang. */
bool report_add_ending(const char *folder, const report_request *ending, problem *why);

#endif
