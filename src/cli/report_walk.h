/* Reads each report of a directory for `list` and `summary`, oldest first. */
#ifndef CRASHCAM_CLI_REPORT_WALK_H
#define CRASHCAM_CLI_REPORT_WALK_H

#include "cli/report_filter.h"

typedef struct report_walk {
    report_filter filter;
    bool whole; /* else as report_skim gives them */
    /* `visit` may change the report. Either returns false to end the walk. */
    bool (*visit)(void *user, cJSON *report, const char *folder, int64_t time_ms);
    bool (*visit_damage)(void *user, const char *sentence);
    void *user;
} report_walk;

/* False if a visit ended it. */
bool report_walk_directory(const report_walk *walk, const char *directory);

#endif
