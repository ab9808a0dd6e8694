/* The two texts of a report, report.json and report.html, from all that the cut has gathered. */
#ifndef CRASHCAM_REPORT_DOCUMENT_H
#define CRASHCAM_REPORT_DOCUMENT_H

#include "clip/clip.h"
#include "report/attachments.h"
#include "report/report.h"
#include "report/timeline.h"

typedef struct report_contents {
    const recording *rec;
    const report_request *request;
    int64_t wall_ms; /* of the cut */
    clip *footage;   /* or null, and then `no_clip` says why */
    problem no_clip;
    bool ring_was_small, marks_were_thinned; /* each for want of disk space */
    timeline events;
    attachment attachments[CRASHCAM_MAX_ATTACHMENTS];
} report_contents;

/* Each is to free(), and null for want of memory. */
char *document_json(const report_contents *contents);
char *document_page(const report_contents *contents, const char *json);
/* A finished page with another report.json in it. */
char *document_page_with_json(const char *page, const char *json);

/* A generous guess at what the two take together, made before the clip and the attachments are known. */
uint64_t document_likely_bytes(const report_contents *contents);

#endif
