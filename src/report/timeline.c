/* What happened beside the footage, gathered from a ring: marks, log lines, input and the time of each present. */
#include "report/timeline.h"

#include "report/input.h"

#include <stdlib.h>
#include <string.h>

typedef struct gathering {
    const timeline_span *span;
    timeline *out;
    uint64_t seen; /* in this lane; they fill a circle, so the newest stay */
    uint64_t serial;
} gathering;

static size_t at_most(uint64_t value, size_t limit)
{
    return value < limit ? (size_t)value : limit;
}

static bool is_too_early(const timeline_span *span, int64_t time_ns)
{
    return time_ns < 0 || time_ns < span->earliest_ns;
}

/* Bytes as they are: most are overwritten, so they are repaired only on their way into the report. */
static void copy_bytes(char *out, size_t size, const char *bytes, size_t length)
{
    length = at_most(length, size - 1);
    memcpy(out, bytes, length);
    out[length] = '\0';
}

static bool gather_mark(void *user, const ring_record *record)
{
    gathering *g = user;
    bool late = record->time_ns > g->span->cut_ns;
    const char *category = record->data;
    const char *end = record->size ? memchr(category, '\0', record->size) : NULL;
    if (!end || is_too_early(g->span, record->time_ns) || (late && !g->span->is_final)) {
        return true;
    }
    /* A mark's flags say how many went into its lane before it, so the oldest tells what a wrap overwrote. */
    g->out->marks_left_out += g->seen == 0 ? record->flags : 0;
    timeline_mark *mark = &g->out->marks[g->out->mark_count + g->seen++ % TIMELINE_MAX_MARKS];
    size_t category_length = (size_t)(end - category);
    mark->time_ns = late ? g->span->cut_ns : record->time_ns;
    mark->serial = g->serial++;
    copy_bytes(mark->category, sizeof mark->category, category, category_length);
    copy_bytes(mark->text, sizeof mark->text, end + 1, record->size - category_length - 1);
    return true;
}

static bool gather_marks(ring *r, ring_lane lane, gathering *g, problem *why)
{
    g->seen = 0;
    bool read = ring_each(r, lane, gather_mark, g, why);
    size_t kept = at_most(g->seen, TIMELINE_MAX_MARKS);
    g->out->mark_count += kept;
    g->out->marks_left_out += g->seen - kept;
    return read;
}

static bool gather_present_record(void *user, const ring_record *record)
{
    gathering *g = user;
    const uint8_t *bytes = record->data;
    for (size_t offset = 0; offset + 8 <= record->size; offset += 8) {
        uint64_t bits = 0;
        for (size_t i = 0; i < 8; i++) {
            bits |= (uint64_t)bytes[offset + i] << (8 * i);
        }
        int64_t time_ns = (int64_t)bits;
        if (!is_too_early(g->span, time_ns) && time_ns <= g->span->cut_ns) {
            g->out->presents_ns[g->seen++ % TIMELINE_MAX_PRESENTS] = time_ns;
        }
    }
    return true;
}

static bool gather_presents(ring *r, gathering *g, problem *why)
{
    g->seen = 0;
    bool read = ring_each(r, RING_PRESENTS, gather_present_record, g, why);
    g->out->present_count = at_most(g->seen, TIMELINE_MAX_PRESENTS);
    return read;
}

static int by_time(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a;
    int64_t second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

static int by_time_then_serial(const void *a, const void *b)
{
    const timeline_mark *first = a;
    const timeline_mark *second = b;
    int order = by_time(&first->time_ns, &second->time_ns);
    return order ? order : (first->serial > second->serial) - (first->serial < second->serial);
}

bool timeline_read(ring *r, const timeline_span *span, timeline *out, problem *why)
{
    /* Only the pages that get filled cost anything. */
    *out = (timeline){.marks = malloc(sizeof *out->marks * 3 * TIMELINE_MAX_MARKS),
                      .input = malloc(sizeof *out->input * TIMELINE_MAX_INPUT),
                      .presents_ns = malloc(sizeof *out->presents_ns * TIMELINE_MAX_PRESENTS)};
    if (!out->marks || !out->presents_ns || !out->input) {
        timeline_free(out);
        return problem_set(why, "cannot gather the timeline: out of memory");
    }
    gathering g = {.span = span, .out = out};
    if (!gather_marks(r, RING_MARKS, &g, why) || !gather_marks(r, RING_LOG, &g, why) ||
        !gather_presents(r, &g, why) || !input_gather(r, span, out, why)) {
        timeline_free(out);
        return false;
    }
    qsort(out->marks, out->mark_count, sizeof *out->marks, by_time_then_serial);
    qsort(out->presents_ns, out->present_count, sizeof *out->presents_ns, by_time);
    return true;
}

bool timeline_thin(timeline *t)
{
    enum { FEW = 16 };
    bool had_input = t->input_count > 0;
    t->input_count = 0;
    if (t->mark_count <= FEW) {
        return had_input;
    }
    size_t kept = t->mark_count / 4, left_out = t->mark_count - kept;
    memmove(t->marks, t->marks + left_out, kept * sizeof *t->marks);
    t->mark_count = kept;
    t->marks_left_out += left_out;
    return true;
}

void timeline_free(timeline *t)
{
    free(t->marks);
    free(t->presents_ns);
    free(t->input);
    *t = (timeline){0};
}
