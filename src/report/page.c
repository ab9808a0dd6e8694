/* report.html: the files in page/, with the report and its frame times filled in as JSON. */
#include "report/document.h"

#include "embedded/page_css.h"
#include "embedded/page_html.h"
#include "embedded/page_js.h"

#include <stdlib.h>
#include <string.h>

/* With null `data` it only measures. */
typedef struct writer {
    char *data;
    size_t size;
} writer;

static void write_bytes(writer *w, const char *bytes, size_t size)
{
    if (w->data) {
        memcpy(w->data + w->size, bytes, size);
    }
    w->size += size;
}

static void write_string(writer *w, const char *text)
{
    write_bytes(w, text, strlen(text));
}

/* Inside a script element only '<' means anything to HTML, and JSON has it only in strings. */
static void write_escaped_json(writer *w, const char *json)
{
    while (*json) {
        size_t plain = strcspn(json, "<");
        write_bytes(w, json, plain);
        json += plain;
        if (*json) {
            write_string(w, "\\u003c");
            json++;
        }
    }
}

/* An array's element, as its distance from the one before, which is far shorter. */
static void write_step(writer *w, size_t index, int64_t value, int64_t *previous)
{
    char digits[24];
    char *first = digits + sizeof digits;
    uint64_t step = value > *previous ? (uint64_t)value - (uint64_t)*previous : 0;
    *previous = value > *previous ? value : *previous;
    do {
        *--first = (char)('0' + step % 10);
        step /= 10;
    } while (step > 0);
    if (index > 0) {
        *--first = ',';
    }
    write_bytes(w, first, (size_t)(digits + sizeof digits - first));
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

/* page/model.js describes these. */
static void write_times(writer *w, const report_contents *c)
{
    const timeline *t = &c->events;
    size_t first = first_present_shown(c);
    int64_t previous = 0;
    write_string(w, "{\"frames_us\":[");
    for (uint32_t i = 0; c->footage && i < clip_facts_of(c->footage)->frames; i++) {
        write_step(w, i, clip_frame_us(c->footage, i), &previous);
    }
    previous = 0;
    write_string(w, "],\"presents_us\":[");
    for (size_t i = first; c->footage && i < t->present_count; i++) {
        write_step(w, i - first, clip_time_us(c->footage, t->presents_ns[i]), &previous);
    }
    write_string(w, "],\"lasted_us\":[");
    for (size_t i = first; i < t->present_count; i++) {
        previous = t->presents_ns[i] / 1000;
        int64_t next_ns = i + 1 < t->present_count ? t->presents_ns[i + 1] : c->request->cut_ns;
        write_step(w, i - first, next_ns / 1000, &previous);
    }
    write_string(w, "]}");
}

/* Copies the template up to `marker`, and steps over it. */
static void write_until(writer *w, const char **html, const char *marker)
{
    const char *found = strstr(*html, marker);
    size_t length = found ? (size_t)(found - *html) : strlen(*html);
    write_bytes(w, *html, length);
    *html += length + (found ? strlen(marker) : 0);
}

static void write_page(writer *w, const report_contents *c, const char *json)
{
    const char *html = (const char *)page_html;
    write_until(w, &html, "/* STYLE */");
    write_string(w, (const char *)page_css);
    write_until(w, &html, "\"REPORT\"");
    write_escaped_json(w, json);
    write_until(w, &html, "\"TIMES\"");
    write_times(w, c);
    write_until(w, &html, "/* SCRIPT */");
    write_string(w, (const char *)page_js);
    write_string(w, html);
}

char *document_page(const report_contents *contents, const char *json)
{
    writer measure = {NULL, 0};
    write_page(&measure, contents, json);
    writer w = {malloc(measure.size + 1), 0};
    if (w.data) {
        write_page(&w, contents, json);
        w.data[w.size] = '\0';
    }
    return w.data;
}

static void rewrite_page(writer *w, const char *page, const char *json)
{
    static const char start_tag[] = "<script type=\"application/json\" id=\"report\">";
    const char *tag = strstr(page, start_tag);
    const char *old_json = tag ? tag + strlen(start_tag) : NULL;
    if (old_json) {
        write_bytes(w, page, (size_t)(old_json - page));
        write_escaped_json(w, json);
        page = old_json + strcspn(old_json, "<");
    }
    write_string(w, page);
}

char *document_page_with_json(const char *page, const char *json)
{
    writer measure = {NULL, 0};
    rewrite_page(&measure, page, json);
    writer w = {calloc(measure.size + 1, 1), 0};
    if (w.data) {
        rewrite_page(&w, page, json);
    }
    return w.data;
}

uint64_t document_likely_bytes(const report_contents *contents)
{
    enum { FACTS = 32 * 1024, AROUND_A_MARK = 128, A_TIME = 7, BLOCKS_AND_OUTBOX = 32 * 1024 };
    const settings *s = &contents->rec->settings;
    const timeline *t = &contents->events;
    uint64_t json = FACTS + resolving_likely_bytes(&contents->stacks);
    for (size_t i = 0; i < t->mark_count; i++) {
        json += AROUND_A_MARK + strlen(t->marks[i].text) * 9 / 8;
    }
    uint64_t times = (uint64_t)(s->window_ms + s->keyframe_ms) * s->fps / 1000 + 2 * t->present_count;
    return 2 * json + times * A_TIME + sizeof page_html + sizeof page_css + sizeof page_js + BLOCKS_AND_OUTBOX;
}
