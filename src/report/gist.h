/* What a terminal is told of a report: its title, and the frames from the one that the title names. */
#ifndef CRASHCAM_REPORT_GIST_H
#define CRASHCAM_REPORT_GIST_H

#include "stacks/title.h"

enum { GIST_MAX_FRAMES = 5, GIST_LINE_SIZE = 200 };

typedef struct report_gist {
    char title[TITLE_SIZE];
    /* Printable, with no indent or newline: "at parse_entity (level.c:88)", "at game+0x13c4". */
    char frames[GIST_MAX_FRAMES][GIST_LINE_SIZE];
    size_t frame_count;
} report_gist;

void gist_of(const cJSON *report, report_gist *out);
void gist_describe_frame(const cJSON *frame, char out[GIST_LINE_SIZE]);

#endif
