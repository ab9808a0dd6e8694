/* Many reports, grouped by fingerprint. */
#ifndef CRASHCAM_SUMMARY_BUGS_H
#define CRASHCAM_SUMMARY_BUGS_H

#include "os/text.h"
#include "report/gist.h"

#include <stdint.h>

enum { BUGS_MAX_REPORTS = 1000000, BUG_MAX_RELEASES = 8 };

/* One report. Its texts are printable, and empty where it has none. */
typedef struct sighting {
    char fingerprint[FINGERPRINT_SIZE];
    bool is_clean_exit;
    int64_t time_ms;
    char *folder; /* absolute */
    char *title, *description, *reason, *program, *release;
    char *frames; /* those of its gist, each ended by a newline */
} sighting;

typedef struct bug {
    const sighting *reports; /* the newest first; it speaks for the bug */
    size_t count;
    int64_t first_ms, last_ms;
    char releases[512]; /* "1.5, 1.4": the last seen first */
} bug;

/* Zero is an empty list. */
typedef struct bug_list {
    sighting *reports;
    size_t report_count;
    char **damage; /* a sentence for each report or directory that could not be read */
    size_t damage_count;
    bug *bugs; /* the most frequent first */
    size_t bug_count;
} bug_list;

bool bugs_add_report(bug_list *list, const cJSON *report, const char *folder, int64_t time_ms, problem *why);
bool bugs_add_damage(bug_list *list, const char *sentence, problem *why);
/* Once, after the last report. A folder that was added twice counts once. */
bool bugs_group(bug_list *list, problem *why);
void bugs_free(bug_list *list);

/* "12 reports in 3 groups". */
void bugs_headline(const bug_list *list, char *out, size_t size);

#endif
