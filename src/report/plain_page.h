/* What report.html shows where its script may not run. It needs no style either. */
#ifndef CRASHCAM_REPORT_PLAIN_PAGE_H
#define CRASHCAM_REPORT_PLAIN_PAGE_H

#include "report/json.h"
#include "report/markup.h"

enum { PLAIN_PAGE_MARKS = 20, PLAIN_PAGE_FRAMES = 64 };

void plain_page_write(markup *out, const cJSON *report);

#endif
