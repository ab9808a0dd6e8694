/* The two texts of a report, report.json and report.html, from all that the cut has gathered. */
#ifndef CRASHCAM_REPORT_DOCUMENT_H
#define CRASHCAM_REPORT_DOCUMENT_H

#include "clip/clip.h"
#include "report/attachments.h"
#include "report/json.h"
#include "report/report.h"
#include "report/resolving.h"
#include "report/timeline.h"

typedef struct report_contents {
    const recording *rec;
    const report_request *request;
    int64_t wall_ms; /* of the cut */
    clip *footage;   /* or null, and then `no_clip` says why */
    problem no_clip;
    problem no_last_frame;                   /* a note, or empty */
    bool ring_was_small, marks_were_thinned; /* each for want of disk space */
    timeline events;
    resolving stacks;
    bool has_minidump;
    report_gist gist; /* of the JSON that was written */
    attachment attachments[CRASHCAM_MAX_ATTACHMENTS];
    size_t attachment_count;
} report_contents;

/* Each is to free(), and null for want of memory. The stacks must be finished. */
char *document_json(const report_contents *contents, report_gist *gist);
char *document_page(const report_contents *contents, const char *json);
/* A finished page with another report.json in it. */
char *document_page_with_json(const char *page, const char *json);

/* Sets `title`, `fingerprint` and `title_frame` by the rest of a report. */
void document_set_title(json_node root);

/* A generous guess at what the two take together, made before the clip and the attachments are known. */
uint64_t document_likely_bytes(const report_contents *contents);

#endif
