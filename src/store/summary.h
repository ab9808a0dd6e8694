/* The few facts of a report.json that a game needs to ask the player, read with libc only. */
#ifndef CRASHCAM_STORE_SUMMARY_H
#define CRASHCAM_STORE_SUMMARY_H

#include "crashcam.h"
#include "os/text.h"

#include <stdint.h>

/* The largest that this version can write, with every mark and frame at its limit, is about 50 MB. */
#define REPORT_LARGEST_JSON ((size_t)64 * 1024 * 1024)

typedef struct summary {
    int64_t time_ms; /* as os_wall_ms */
    char reason[32];
} summary;

/* `json` may be only the start of the document. Any input is safe. */
bool summary_parse(const char *json, summary *out);
bool summary_read(const char *folder, summary *out);

/* False unless the report has a valid one. */
bool summary_read_id(const char *folder, char id[CRASHCAM_ID_SIZE]);
/* The recording that a hang's report also ends. False for any other report. */
bool summary_read_recording_id(const char *folder, char id[CRASHCAM_ID_SIZE]);

/* Reads the value of "time", as date_parse does. */
bool summary_read_date(const char *text, int64_t *wall_ms);

#endif
