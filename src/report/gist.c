/* What a terminal is told of a report: its title, and the frames from the one that the title names. */
#include "report/gist.h"

#include "os/text.h"
#include "report/json.h"

void gist_describe_frame(const cJSON *frame, char out[GIST_LINE_SIZE])
{
    const char *function = json_text_of(frame, "function", NULL);
    const char *file = json_text_of(frame, "file", NULL);
    const char *module = json_text_of(frame, "module", NULL);
    double line = json_number_of(frame, "line", 0);
    char place[GIST_LINE_SIZE];
    if (file) {
        text_format(place, sizeof place, line > 0 ? "%s:%.0f" : "%s", file, line);
    } else if (module) {
        text_format(place, sizeof place, "%s+%s", module, json_text_of(frame, "offset", "?"));
    } else {
        text_copy(place, sizeof place, json_text_of(frame, "address", "unknown"));
    }
    /* A long template is cut before the place is. */
    char name[GIST_LINE_SIZE / 2];
    bool whole = text_copy_printable(name, sizeof name, function ? function : "");
    char text[2 * GIST_LINE_SIZE];
    if (function) {
        text_format(text, sizeof text, "at %s%s (%s)", name, whole ? "" : "...", place);
    } else {
        text_format(text, sizeof text, "at %s", place);
    }
    text_copy_printable(out, GIST_LINE_SIZE, text);
}

void gist_of(const cJSON *report, report_gist *out)
{
    *out = (report_gist){0};
    title_of(report, out->title);
    for (const cJSON *frame = title_frame(report); frame && out->frame_count < GIST_MAX_FRAMES;
         frame = frame->next) {
        gist_describe_frame(frame, out->frames[out->frame_count++]);
    }
}
