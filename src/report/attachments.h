/* Copies the files that a game attached into a report's folder. */
#ifndef CRASHCAM_REPORT_ATTACHMENTS_H
#define CRASHCAM_REPORT_ATTACHMENTS_H

#include "report/recording.h"

#define ATTACHMENT_MAX_BYTES (UINT64_C(8) * 1024 * 1024)
#define ATTACHMENTS_MAX_BYTES (UINT64_C(16) * 1024 * 1024)
/* Of a file that states no size, as in /proc, the start is kept. */
#define ATTACHMENT_MAX_UNSIZED_BYTES (UINT64_C(1024) * 1024)

typedef struct attachment {
    char name[256]; /* the original's base name */
    char file[256]; /* the copy, from the report's folder; empty if there is none */
    uint64_t bytes;
    problem trouble; /* why the copy is missing or is not the whole truth; else empty */
} attachment;

/* Fills one of `out` for each of the recording's attachments, or several for a pattern, and returns how many. A
 * file that cannot be copied never costs the report. One that changed after `ended_ms` is copied with a warning.
 */
size_t attachments_copy(const recording *rec, const char *folder, int64_t ended_ms,
                        attachment out[CRASHCAM_MAX_ATTACHMENTS]);

#endif
