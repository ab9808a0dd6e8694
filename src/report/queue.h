/* Puts a new report in the outbox. */
#ifndef CRASHCAM_REPORT_QUEUE_H
#define CRASHCAM_REPORT_QUEUE_H

#include "report/report.h"

/* Called with a report's folder before it is renamed into place, so that report and state appear together.
 * Does nothing without a DSN. */
bool report_queue(const char *folder, const recording *rec, const report_request *request, problem *why);

#endif
