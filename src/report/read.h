/* Reads a finished report back. */
#ifndef CRASHCAM_REPORT_READ_H
#define CRASHCAM_REPORT_READ_H

#include "report/json.h"
#include "store/folders.h"
#include "store/report_facts.h"

/* A folder's report.json, of this format or a later one, to cJSON_Delete(). */
cJSON *report_read(const char *folder, problem *why);
/* The same, sooner, with only what says which bug it is: each of its arrays may end after the first element. */
cJSON *report_skim(const char *folder, problem *why);

#endif
