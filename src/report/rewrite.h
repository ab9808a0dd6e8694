/* Changes a finished report: its JSON, and the copy of that in its page. */
#ifndef CRASHCAM_REPORT_REWRITE_H
#define CRASHCAM_REPORT_REWRITE_H

#include "os/text.h"
#include "report/json.h"

typedef enum rewrite_verdict { REWRITE_CHANGED, REWRITE_UNCHANGED, REWRITE_REFUSED } rewrite_verdict;

/* Must be quick, since other writers wait. A refusal sets `why`. */
typedef rewrite_verdict (*rewrite_edit)(json_node report, void *user, problem *why);

/* Reads the report, lets `edit` change it, and writes it, all under the report's lock for writers. A reader sees
 * each file either as it was or as it becomes. When this returns true the change is synced. */
bool report_rewrite(const char *folder, rewrite_edit edit, void *user, problem *why);

#endif
