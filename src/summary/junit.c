/* The summary as JUnit XML: each group is a test case. */
#include "store/date.h"
#include "store/paths.h"
#include "summary/formats.h"
#include "summary/links.h"

enum { MOST_LINKS = 20 };

static void put_failure(markup *out, const bug *b, const char *base)
{
    char first[DATE_SIZE];
    char last[DATE_SIZE];
    date_for_people(b->first_ms, first);
    date_for_people(b->last_ms, last);
    markup_wrap(out, "      <failure type=\"", b->reports->reason, "\"");
    markup_format(out, " message=\"%zu report%s\">", b->count, b->count == 1 ? "" : "s");
    markup_wrap(out, "", b->reports->title, "\n");
    markup_wrap(out, "", b->reports->description, b->reports->description[0] ? "\n" : "");
    markup_text(out, b->reports->frames);
    markup_format(out, "\nFirst seen %s, last seen %s (UTC)\n", first, last);
    if (b->releases[0]) {
        markup_wrap(out, "Releases: ", b->releases, "\n");
    }
    for (size_t i = 0; i < b->count && i < MOST_LINKS; i++) {
        link_write(out, base, b->reports[i].folder, REPORT_PAGE);
        markup_raw(out, "\n");
    }
    if (b->count > MOST_LINKS) {
        markup_format(out, "and %zu older\n", b->count - MOST_LINKS);
    }
    markup_raw(out, "</failure>\n");
}

void summary_junit(markup *out, const bug_list *list, const char *base)
{
    size_t failures = 0;
    for (size_t i = 0; i < list->bug_count; i++) {
        failures += !list->bugs[i].reports->is_clean_exit;
    }
    markup_raw(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    markup_format(out, "  <testsuite name=\"crashcam\" tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n",
                  list->bug_count, failures);
    for (const bug *b = list->bugs; b && b < list->bugs + list->bug_count; b++) {
        /* CI servers merge cases whose class and name are equal, and two bugs can share a title. */
        markup_format(out, "    <testcase classname=\"crashcam.%s\"", b->reports->fingerprint);
        markup_wrap(out, " name=\"", b->reports->title, "\">\n");
        if (!b->reports->is_clean_exit) {
            put_failure(out, b, base);
        }
        markup_raw(out, "    </testcase>\n");
    }
    markup_raw(out, "    <system-err>");
    for (size_t i = 0; i < list->damage_count; i++) {
        markup_wrap(out, "", list->damage[i], "\n");
    }
    markup_raw(out, "</system-err>\n  </testsuite>\n</testsuites>\n");
}
