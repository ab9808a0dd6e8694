/* What report.html shows where its script may not run, as on many CI servers. It needs no style either. */
#include "report/plain_page.h"

#include "os/text.h"
#include "report/gist.h"
#include "store/paths.h"

static void put_text_field(markup *out, const char *before, const cJSON *object, const char *name,
                           const char *after)
{
    const char *text = json_text_of(object, name, NULL);
    if (text) {
        markup_wrap(out, before, text, after);
    }
}

static void put_link(markup *out, const char *path)
{
    markup_raw(out, "<li><a href=\"./");
    markup_url(out, path);
    markup_wrap(out, "\">", path, "</a></li>\n");
}

static void put_stack(markup *out, const cJSON *report)
{
    const cJSON *frame = json_first(json_first(report, "threads"), "frames");
    if (!frame) {
        return;
    }
    markup_raw(out, "<h2>Stack</h2>\n<ol start=\"0\">\n");
    for (int i = 0; frame && i < PLAIN_PAGE_FRAMES; frame = frame->next, i++) {
        char line[GIST_LINE_SIZE];
        gist_describe_frame(frame, line);
        markup_wrap(out, "<li><code>", line, "</code></li>\n");
    }
    markup_raw(out, frame ? "</ol>\n<p>The outer frames are in " REPORT_JSON ".</p>\n" : "</ol>\n");
}

static void put_fact(markup *out, const char *label, const char *text)
{
    if (text) {
        markup_wrap(out, "<tr><th>", label, "</th>");
        markup_wrap(out, "<td>", text, "</td></tr>\n");
    }
}

static void put_facts(markup *out, const cJSON *report)
{
    static const char *const rows[][2] = {
        {"Program", "program"}, {"Reason", "reason"},           {"Signal", "signal"}, {"Time", "time"},
        {"Release", "release"}, {"Environment", "environment"}, {"User", "user"},     {"GPU", "gpu"},
        {"Id", "id"},           {"Fingerprint", "fingerprint"}};
    markup_raw(out, "<h2>Facts</h2>\n<table>\n");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        put_fact(out, rows[i][0], json_text_of(report, rows[i][1], NULL));
    }
    if (cJSON_IsNumber(json_field(report, "exit_code"))) {
        markup_format(out, "<tr><th>Exit status</th><td>%.0f</td></tr>\n", json_number_of(report, "exit_code", 0));
    }
    put_fact(out, "Fault at", json_text_of(json_field(report, "fault"), "address", NULL));
    put_fact(out, "System", json_text_of(json_field(report, "os"), "name", NULL));
    for (const cJSON *tag = json_first(report, "tags"); tag && tag->string; tag = tag->next) {
        put_fact(out, tag->string, cJSON_GetStringValue(tag));
    }
    for (const cJSON *note = json_first(report, "notes"); note; note = note->next) {
        put_fact(out, "Note", cJSON_GetStringValue(note));
    }
    markup_raw(out, "</table>\n");
}

static void put_last_marks(markup *out, const cJSON *report)
{
    const cJSON *marks = json_field(report, "marks");
    int count = cJSON_GetArraySize(marks);
    if (count == 0) {
        return;
    }
    markup_raw(out, "<h2>Last marks</h2>\n<table>\n");
    for (const cJSON *mark = cJSON_GetArrayItem(marks, count > PLAIN_PAGE_MARKS ? count - PLAIN_PAGE_MARKS : 0);
         mark; mark = mark->next) {
        double ms = json_number_of(mark, "at_ms", -json_number_of(mark, "before_ms", 0));
        markup_format(out, "<tr><th>%.3f s</th>", ms / 1000);
        put_text_field(out, "<td>", mark, "category", "</td>");
        put_text_field(out, "<td>", mark, "text", "</td>");
        markup_raw(out, "</tr>\n");
    }
    markup_raw(out, "</table>\n");
}

void plain_page_write(markup *out, const cJSON *report)
{
    bool has_clip = cJSON_IsObject(json_field(report, "clip"));
    put_text_field(out, "<h1>", report, "title", "</h1>\n");
    put_text_field(out, "<p>", report, "description", "</p>\n");
    put_text_field(out, "<p>", json_field(report, "exception"), "message", "</p>\n");
    put_text_field(out, "<p>No footage: ", report, "problem", "</p>\n");
    if (has_clip) {
        markup_raw(out, "<video controls playsinline src=\"" REPORT_CLIP "\" poster=\"" REPORT_LAST_FRAME
                        "\"></video>\n");
    }
    put_stack(out, report);
    put_facts(out, report);
    put_last_marks(out, report);
    markup_raw(out, "<h2>Files</h2>\n<ul>\n");
    if (has_clip) {
        put_link(out, REPORT_CLIP);
    }
    put_link(out, REPORT_JSON);
    for (const cJSON *file = json_first(report, "attachments"); file; file = file->next) {
        const char *copy = json_text_of(file, "file", NULL);
        if (copy) {
            put_link(out, copy);
        }
    }
    markup_raw(out, "</ul>\n");
}
