/* The flags with which `list` and `summary` choose reports. */
#ifndef CRASHCAM_CLI_REPORT_FILTER_H
#define CRASHCAM_CLI_REPORT_FILTER_H

#include "cli/flags.h"
#include "report/json.h"

enum { FILTER_MAX_TAGS = 16, FILTER_FLAGS = 3 };

/* Zero lets every report pass. */
typedef struct report_filter {
    uint32_t reasons; /* a bit for each report_reason */
    const char *tags[FILTER_MAX_TAGS];
    size_t tag_count;
    uint32_t since_ms;
} report_filter;

/* Writes the rows of --reason, --tag and --since. */
void report_filter_flags(report_filter *filter, flag rows[FILTER_FLAGS]);
bool report_filter_passes(const report_filter *filter, const cJSON *report, int64_t time_ms);

#endif
