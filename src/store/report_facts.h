/* The few facts of a report.json that a game needs to ask the player, read with libc only. */
#ifndef CRASHCAM_STORE_REPORT_FACTS_H
#define CRASHCAM_STORE_REPORT_FACTS_H

#include "crashcam.h"
#include "os/text.h"

#include <stdint.h>

/* The largest that this version can write, with every mark and frame at its limit, is about 50 MB. */
#define REPORT_LARGEST_JSON ((size_t)64 * 1024 * 1024)

typedef struct report_facts {
    int64_t time_ms; /* as os_wall_ms */
    char reason[32];
} report_facts;

/* `json` may be only the start of the document. Any input is safe. */
bool report_facts_parse(const char *json, report_facts *out);
bool report_facts_read(const char *folder, report_facts *out);

/* False unless the report has a valid one. */
bool report_facts_read_id(const char *folder, char id[CRASHCAM_ID_SIZE]);
/* The recording that a hang's report also ends. False for any other report. */
bool report_facts_read_recording_id(const char *folder, char id[CRASHCAM_ID_SIZE]);

#endif
