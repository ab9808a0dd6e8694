/* last.jpg: the last frame of a report's clip. */
#ifndef CRASHCAM_REPORT_LAST_FRAME_H
#define CRASHCAM_REPORT_LAST_FRAME_H

#include "clip/clip.h"
#include "report/report.h"

/* Writes it into `folder`, without a sync. `note` is then empty, or says why there is no such file. With a null
 * clip it does nothing. */
void last_frame_write(ring *r, const recording *rec, const report_request *request, const clip *footage,
                      const char *folder, problem *note);

#endif
