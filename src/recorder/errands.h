/* What follows a report, or is left from earlier runs: recovery, the user's command, and sending. Each can be
 * slow, so none is done on a thread that records or cuts. */
#ifndef CRASHCAM_RECORDER_ERRANDS_H
#define CRASHCAM_RECORDER_ERRANDS_H

#include "recorder/ledger.h"

typedef struct errands errands;

errands *errands_start(channel *c, ledger *l);
/* Waits for those that are left. */
void errands_finish(errands *e);

void errands_after_report(errands *e, const char *folder);

#endif
