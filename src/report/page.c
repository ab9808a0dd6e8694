/* report.html: the files in page/, with the report filled in as JSON and as plain HTML, and its frame times. */
#include "report/document.h"

#include "embedded/page_css.h"
#include "embedded/page_html.h"
#include "embedded/page_js.h"
#include "report/plain_page.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PLAIN_START "<!-- PLAIN -->"
#define PLAIN_END "<!-- END OF PLAIN -->"
#define JSON_START "<script type=\"application/json\" id=\"report\">"

/* Inside a script element only '<' means anything to HTML, and JSON has it only in strings. */
static void write_escaped_json(markup *out, const char *json)
{
    while (*json) {
        size_t plain = strcspn(json, "<");
        av_bprint_append_data(out, json, (unsigned)plain);
        json += plain;
        if (*json) {
            markup_raw(out, "\\u003c");
            json++;
        }
    }
}

/* An array's element, as its distance from the one before, which is far shorter. */
static void write_step(markup *out, size_t index, int64_t value, int64_t *previous)
{
    markup_format(out, "%s%" PRIu64, index > 0 ? "," : "",
                  value > *previous ? (uint64_t)value - (uint64_t)*previous : 0);
    *previous = value > *previous ? value : *previous;
}

/* The presents in the clip; without one, those of the last window. */
static size_t first_present_shown(const report_contents *c)
{
    const timeline *t = &c->events;
    if (t->present_count == 0) {
        return 0;
    }
    int64_t start_ns = c->footage ? clip_facts_of(c->footage)->first_frame_ns
                                  : t->presents_ns[t->present_count - 1] - c->rec->settings.window_ms * NS_PER_MS;
    size_t first = 0;
    while (first < t->present_count && t->presents_ns[first] < start_ns) {
        first++;
    }
    return first;
}

static void write_pauses(markup *out, const report_contents *c)
{
    const char *comma = "";
    for (size_t i = 0; c->footage && i < c->rec->pause_count && i < RECORDING_MAX_PAUSES; i++) {
        int64_t cut_ns = c->request->cut_ns;
        recording_pause pause = c->rec->pauses[i];
        pause.end_ns = pause.end_ns > 0 && pause.end_ns < cut_ns ? pause.end_ns : cut_ns;
        if (pause.start_ns >= clip_facts_of(c->footage)->first_frame_ns && pause.start_ns < pause.end_ns) {
            markup_format(out, "%s[%" PRId64 ",%" PRId64 ",%" PRId64 "]", comma,
                          clip_time_us(c->footage, pause.start_ns), clip_time_us(c->footage, pause.end_ns),
                          (pause.end_ns - pause.start_ns) / 1000);
            comma = ",";
        }
    }
}

/* page/model.js describes these. */
static void write_times(markup *out, const report_contents *c)
{
    const timeline *t = &c->events;
    size_t first = first_present_shown(c);
    int64_t previous = 0;
    markup_raw(out, "{\"frames_us\":[");
    for (uint32_t i = 0; c->footage && i < clip_facts_of(c->footage)->frames; i++) {
        write_step(out, i, clip_frame_us(c->footage, i), &previous);
    }
    previous = 0;
    markup_raw(out, "],\"presents_us\":[");
    for (size_t i = first; c->footage && i < t->present_count; i++) {
        write_step(out, i - first, clip_time_us(c->footage, t->presents_ns[i]), &previous);
    }
    markup_raw(out, "],\"lasted_us\":[");
    for (size_t i = first; i < t->present_count; i++) {
        previous = t->presents_ns[i] / 1000;
        int64_t next_ns = i + 1 < t->present_count ? t->presents_ns[i + 1] : c->request->cut_ns;
        write_step(out, i - first, next_ns / 1000, &previous);
    }
    markup_raw(out, "],\"pauses_us\":[");
    write_pauses(out, c);
    markup_raw(out, "]}");
}

/* Copies a page or the template through its JSON, with this report in place of the one that it has. Returns the
 * rest, or null for want of memory. A page of an early release has no plain part. */
static const char *write_report(markup *out, const char *page, const char *json)
{
    const char *plain_end = strstr(page, PLAIN_END);
    if (plain_end) {
        cJSON *report = cJSON_Parse(json);
        if (!report) {
            return NULL;
        }
        markup_until(out, page, PLAIN_START);
        markup_raw(out, PLAIN_START "\n");
        plain_page_write(out, report);
        cJSON_Delete(report);
        page = plain_end;
    }
    if (strstr(page, JSON_START)) {
        page = markup_until(out, page, JSON_START);
        markup_raw(out, JSON_START);
        write_escaped_json(out, json);
        page += strcspn(page, "<");
    }
    return page;
}

static char *finish(markup *out, const char *rest)
{
    markup_raw(out, rest ? rest : "");
    char *page = markup_finish(out);
    if (!rest) {
        free(page);
    }
    return rest ? page : NULL;
}

char *document_page(const report_contents *contents, const char *json)
{
    markup out;
    markup_start(&out);
    const char *rest = markup_until(&out, (const char *)page_html, "/* STYLE */");
    markup_raw(&out, (const char *)page_css);
    rest = write_report(&out, rest, json);
    if (rest) {
        rest = markup_until(&out, rest, "\"TIMES\"");
        write_times(&out, contents);
        rest = markup_until(&out, rest, "/* SCRIPT */");
        markup_raw(&out, (const char *)page_js);
    }
    return finish(&out, rest);
}

char *document_page_with_json(const char *page, const char *json)
{
    markup out;
    markup_start(&out);
    return finish(&out, write_report(&out, page, json));
}

uint64_t document_likely_bytes(const report_contents *contents)
{
    enum { FACTS = 32 * 1024, AROUND_A_MARK = 128, AN_INPUT = 128, A_TIME = 7, BLOCKS_AND_OUTBOX = 32 * 1024 };
    const settings *s = &contents->rec->settings;
    const timeline *t = &contents->events;
    uint64_t json = FACTS + resolving_likely_bytes(&contents->stacks) + AN_INPUT * t->input_count;
    for (size_t i = 0; i < t->mark_count; i++) {
        json += AROUND_A_MARK + strlen(t->marks[i].text) * 9 / 8;
    }
    uint64_t times = (uint64_t)(s->window_ms + s->keyframe_ms) * s->fps / 1000 + 2 * t->present_count;
    uint64_t plain = PLAIN_PAGE_MARKS * CRASHCAM_MAX_MARK_TEXT + PLAIN_PAGE_FRAMES * GIST_LINE_SIZE;
    return 2 * json + plain + times * A_TIME + sizeof page_html + sizeof page_css + sizeof page_js +
           BLOCKS_AND_OUTBOX;
}
