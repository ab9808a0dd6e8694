/* Many reports, grouped by fingerprint. */
#include "summary/bugs.h"

#include "report/json.h"
#include "summary/links.h"

#include <libavutil/avstring.h>
#include <libavutil/mem.h>
#include <stdlib.h>
#include <string.h>

enum { SHOWN_TEXT_SIZE = 512 };

static bool out_of_memory(problem *why)
{
    return problem_set(why, "cannot sum the reports up: out of memory");
}

static char *printable_copy(const char *text)
{
    char printable[SHOWN_TEXT_SIZE];
    text_copy_printable(printable, sizeof printable, text);
    return av_strdup(printable);
}

static void free_sighting(sighting *s)
{
    char *texts[] = {s->folder, s->title, s->description, s->reason, s->program, s->release, s->frames};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        av_free(texts[i]);
    }
}

static bool describe(sighting *s, const cJSON *report)
{
    report_gist gist;
    gist_of(report, &gist);
    char frames[sizeof gist.frames + 1] = "";
    for (size_t i = 0; i < gist.frame_count; i++) {
        av_strlcatf(frames, sizeof frames, "%s\n", gist.frames[i]);
    }
    const char *reason = json_text_of(report, "reason", "");
    const char *message = json_text_of(json_field(report, "exception"), "message", "");
    fingerprint_of(report, s->fingerprint);
    s->is_clean_exit = strcmp(reason, "exit") == 0 && json_number_of(report, "exit_code", 1) == 0;
    s->title = av_strdup(gist.title);
    s->frames = av_strdup(frames);
    s->reason = printable_copy(reason);
    s->description = printable_copy(json_text_of(report, "description", message));
    s->program = printable_copy(json_text_of(report, "program", ""));
    s->release = printable_copy(json_text_of(report, "release", ""));
    return s->title && s->frames && s->reason && s->description && s->program && s->release;
}

/* The array with room for one more element, or null. Its capacity is the next power of two. */
static void *with_room(void *array, size_t count, size_t element_size)
{
    return count & (count - 1) ? array : realloc(array, (count ? 2 * count : 1) * element_size);
}

bool bugs_add_report(bug_list *list, const cJSON *report, const char *folder, int64_t time_ms, problem *why)
{
    char absolute[OS_PATH_SIZE];
    if (list->report_count == BUGS_MAX_REPORTS) {
        return problem_set(why, "there are too many reports: the most is %d", BUGS_MAX_REPORTS);
    }
    if (!link_absolute_path(folder, absolute)) {
        return problem_set_os(why, "cannot find %s", folder);
    }
    sighting *grown = with_room(list->reports, list->report_count, sizeof *grown);
    if (!grown) {
        return out_of_memory(why);
    }
    list->reports = grown;
    sighting *s = &list->reports[list->report_count++];
    *s = (sighting){.time_ms = time_ms, .folder = av_strdup(absolute)};
    return (s->folder && describe(s, report)) || out_of_memory(why);
}

bool bugs_add_damage(bug_list *list, const char *sentence, problem *why)
{
    char **grown = (char **)with_room((void *)list->damage, list->damage_count, sizeof *grown);
    if (!grown) {
        return out_of_memory(why);
    }
    list->damage = grown;
    list->damage[list->damage_count] = printable_copy(sentence);
    return list->damage[list->damage_count++] || out_of_memory(why);
}

static int larger_first(int64_t a, int64_t b)
{
    return (a < b) - (a > b);
}

static int by_bug_then_newest(const void *a, const void *b)
{
    const sighting *first = a;
    const sighting *second = b;
    int order = strcmp(first->fingerprint, second->fingerprint);
    order = order ? order : larger_first(first->time_ms, second->time_ms);
    return order ? order : strcmp(first->folder, second->folder);
}

static int by_count_then_newest(const void *a, const void *b)
{
    const bug *first = a;
    const bug *second = b;
    int order = larger_first((int64_t)first->count, (int64_t)second->count);
    order = order ? order : larger_first(first->last_ms, second->last_ms);
    return order ? order : strcmp(first->reports->fingerprint, second->reports->fingerprint);
}

static void drop_repeats(bug_list *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->report_count; i++) {
        if (kept > 0 && strcmp(list->reports[kept - 1].folder, list->reports[i].folder) == 0) {
            free_sighting(&list->reports[i]);
        } else {
            list->reports[kept++] = list->reports[i];
        }
    }
    list->report_count = kept;
}

static void name_releases(bug *b)
{
    static const char others[] = " and others";
    const char *named[BUG_MAX_RELEASES];
    size_t count = 0;
    for (const sighting *s = b->reports; s < b->reports + b->count; s++) {
        bool known = !s->release[0];
        for (size_t i = 0; i < count; i++) {
            known = known || strcmp(named[i], s->release) == 0;
        }
        if (known) {
            continue;
        }
        if (count == BUG_MAX_RELEASES ||
            strlen(b->releases) + strlen(", ") + strlen(s->release) + sizeof others > sizeof b->releases) {
            av_strlcat(b->releases, others, sizeof b->releases);
            return;
        }
        av_strlcatf(b->releases, sizeof b->releases, "%s%s", count > 0 ? ", " : "", s->release);
        named[count++] = s->release;
    }
}

bool bugs_group(bug_list *list, problem *why)
{
    if (list->report_count == 0) {
        return true;
    }
    qsort(list->reports, list->report_count, sizeof *list->reports, by_bug_then_newest);
    drop_repeats(list);
    /* Only the pages that get filled cost anything. */
    list->bugs = calloc(list->report_count + 1, sizeof *list->bugs);
    if (!list->bugs) {
        return out_of_memory(why);
    }
    for (const sighting *s = list->reports; s < list->reports + list->report_count; s++) {
        if (s == list->reports || strcmp(s->fingerprint, s[-1].fingerprint) != 0) {
            list->bugs[list->bug_count++] = (bug){.reports = s, .last_ms = s->time_ms};
        }
        list->bugs[list->bug_count - 1].count++;
        list->bugs[list->bug_count - 1].first_ms = s->time_ms;
    }
    for (size_t i = 0; i < list->bug_count; i++) {
        name_releases(&list->bugs[i]);
    }
    qsort(list->bugs, list->bug_count, sizeof *list->bugs, by_count_then_newest);
    return true;
}

void bugs_free(bug_list *list)
{
    for (size_t i = 0; i < list->report_count; i++) {
        free_sighting(&list->reports[i]);
    }
    for (size_t i = 0; i < list->damage_count; i++) {
        av_free(list->damage[i]);
    }
    free(list->reports);
    free((void *)list->damage);
    free(list->bugs);
    *list = (bug_list){0};
}

void bugs_headline(const bug_list *list, char *out, size_t size)
{
    if (list->report_count < 2) {
        text_copy(out, size, list->report_count == 0 ? "No reports" : "1 report");
    } else {
        text_format(out, size, "%zu reports in %zu group%s", list->report_count, list->bug_count,
                    list->bug_count == 1 ? "" : "s");
    }
}
