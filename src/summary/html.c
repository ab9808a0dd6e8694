/* The summary as one page. All but its filter is plain HTML, since many CI servers forbid scripts and styles. */
#include "embedded/summary_css.h"
#include "embedded/summary_js.h"
#include "embedded/summary_page.h"
#include "store/date.h"
#include "store/paths.h"
#include "summary/formats.h"
#include "summary/links.h"

static void put_link(markup *out, const char *base, const sighting *report, const char *text)
{
    markup_raw(out, "<a href=\"");
    link_write(out, base, report->folder, REPORT_PAGE);
    markup_wrap(out, "\">", text, "</a>");
}

static void put_thumbnail(markup *out, const bug *b, const char *base)
{
    for (const sighting *s = b->reports; s < b->reports + b->count; s++) {
        char path[OS_PATH_SIZE];
        if (path_join(path, sizeof path, s->folder, REPORT_LAST_FRAME) && !path_is_absent(path)) {
            markup_raw(out, "<a class=\"picture\" tabindex=\"-1\" href=\"");
            link_write(out, base, s->folder, REPORT_PAGE);
            markup_raw(out, "\"><img width=\"240\" loading=\"lazy\" alt=\"The last frame\" src=\"");
            link_write(out, base, s->folder, REPORT_LAST_FRAME);
            markup_raw(out, "\"></a>\n");
            return;
        }
    }
    markup_raw(out, "<p class=\"picture quiet\">No picture</p>\n");
}

static void put_fact(markup *out, const char *label, const char *text)
{
    if (text[0]) {
        markup_format(out, "<span>%s", label);
        markup_wrap(out, "<bdi>", text, "</bdi></span> ");
    }
}

static void put_facts(markup *out, const bug *b)
{
    char date[DATE_SIZE];
    markup_raw(out, "<p class=\"facts quiet\">");
    put_fact(out, "", b->reports->program);
    date_for_people(b->first_ms, date);
    put_fact(out, "First seen ", date);
    date_for_people(b->last_ms, date);
    put_fact(out, "Last seen ", date);
    put_fact(out, "Releases ", b->releases);
    put_fact(out, "Fingerprint ", b->reports->fingerprint);
    markup_raw(out, "</p>\n");
}

static void put_reports(markup *out, const bug *b, const char *base)
{
    markup_format(out, "<details><summary>%zu report%s</summary><ol>\n", b->count, b->count == 1 ? "" : "s");
    for (const sighting *s = b->reports; s < b->reports + b->count; s++) {
        char date[DATE_SIZE];
        date_for_people(s->time_ms, date);
        markup_raw(out, "<li>");
        put_link(out, base, s, date);
        markup_wrap(out, " <bdi>", s->release, "</bdi>");
        markup_wrap(out, " <bdi>", s->title, "</bdi></li>\n");
    }
    markup_raw(out, "</ol></details>\n");
}

static void put_bug(markup *out, const bug *b, const char *base)
{
    const sighting *newest = b->reports;
    markup_format(out, "<section class=\"bug panel\" id=\"%s\"", newest->fingerprint);
    markup_wrap(out, " data-reason=\"", newest->reason, "\">\n");
    markup_format(out, "<h2><span class=\"count\">%zu×</span> ", b->count);
    markup_wrap(out, "<span class=\"badge\">", newest->reason, "</span> ");
    put_link(out, base, newest, newest->title);
    markup_raw(out, "</h2>\n");
    put_thumbnail(out, b, base);
    markup_raw(out, "<div>");
    put_facts(out, b);
    markup_wrap(out, "<p dir=\"auto\">", newest->description, "</p>\n");
    markup_wrap(out, "<pre>", newest->frames, "</pre>\n");
    put_reports(out, b, base);
    markup_raw(out, "</div></section>\n");
}

void summary_html(markup *out, const bug_list *list, const char *base)
{
    char headline[64];
    bugs_headline(list, headline, sizeof headline);
    const char *rest = markup_until(out, (const char *)summary_page, "HEADLINE");
    markup_text(out, headline);
    rest = markup_until(out, rest, "/* STYLE */");
    markup_raw(out, (const char *)summary_css);
    rest = markup_until(out, rest, "HEADLINE");
    markup_text(out, headline);
    rest = markup_until(out, rest, "<!-- GROUPS -->");
    if (list->damage_count > 0) {
        markup_format(out, "<section id=\"damage\" class=\"panel\"><h2>%zu left out</h2><ul>\n",
                      list->damage_count);
        for (size_t i = 0; i < list->damage_count; i++) {
            markup_wrap(out, "<li>", list->damage[i], "</li>\n");
        }
        markup_raw(out, "</ul></section>\n");
    }
    for (size_t i = 0; i < list->bug_count; i++) {
        put_bug(out, &list->bugs[i], base);
    }
    rest = markup_until(out, rest, "/* SCRIPT */");
    markup_raw(out, (const char *)summary_js);
    markup_raw(out, rest);
}
