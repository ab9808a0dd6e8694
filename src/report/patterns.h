/* Turns a recording's attachments, some of which are patterns, into the files that there are now. */
#ifndef CRASHCAM_REPORT_PATTERNS_H
#define CRASHCAM_REPORT_PATTERNS_H

#include "report/recording.h"

typedef struct chosen_file {
    uint32_t attachment; /* which of the recording's it stands for */
    char match[1024];    /* the name that takes the pattern's place; empty if that is none, or matched nothing */
    uint32_t left_out;   /* older matches for which the report has no room */
} chosen_file;

/* Whether the last part of the path has a `*` or a `?`, and is not the very name of a file. */
bool pattern_is_in(const char *path);
/* `*` is any characters and `?` is one, but neither is a leading dot. Nothing else is special. */
bool pattern_matches(const char *pattern, const char *name, bool ignore_case);

/* Gives each attachment one place, and shares the rest among the patterns' newest files. Returns how many. */
size_t patterns_choose(const recording *rec, chosen_file out[CRASHCAM_MAX_ATTACHMENTS]);
void patterns_path(const recording *rec, const chosen_file *chosen, char out[OS_PATH_SIZE]);

#endif
