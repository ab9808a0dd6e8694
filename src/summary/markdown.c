/* The summary as a Markdown table, for the page of a CI job. */
#include "store/date.h"
#include "store/paths.h"
#include "summary/formats.h"
#include "summary/links.h"

#include <libavutil/avstring.h>
#include <string.h>

/* GitHub refuses a job summary of over 1 MiB. */
enum { MOST_BYTES = 900 * 1024, MOST_DAMAGE = 20, FRAMES = 3 };

static bool is_word(char c)
{
    return av_isdigit(c) || (av_tolower(c) >= 'a' && av_tolower(c) <= 'z');
}

/* Whether the character at `i` could start markup, a formula, an emoji or a link. */
static bool needs_escape(const char *text, size_t i)
{
    bool after_word = i > 0 && is_word(text[i - 1]);
    switch (text[i]) {
    case '_':
        return !after_word || !is_word(text[i + 1]);
    case ':':
        return text[i + 1] == '/' || (!after_word && is_word(text[i + 1]) && (i == 0 || text[i - 1] != ':'));
    case '.':
        return i >= 3 && av_strncasecmp(text + i - 3, "www", 3) == 0;
    default:
        return strchr("\\`*[]|~$#", text[i]) != NULL;
    }
}

/* `text` is printable. */
static void put_text(markup *out, const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        if (c == '<' || c == '>' || c == '&') {
            markup_text(out, (const char[]){c, '\0'});
        } else {
            markup_format(out, "%s%c", needs_escape(text, i) ? "\\" : "", c);
        }
        /* No escape keeps a mention or an address from becoming a link, but a word joiner does. */
        markup_raw(out, c == '@' ? "&#8288;" : "");
    }
}

static void put_row(markup *out, const bug *b, const char *base)
{
    const sighting *newest = b->reports;
    char first[DATE_SIZE];
    char last[DATE_SIZE];
    date_for_people(b->first_ms, first);
    date_for_people(b->last_ms, last);
    markup_format(out, "| %zu | ", b->count);
    put_text(out, newest->title, strlen(newest->title));
    markup_raw(out, " | ");
    const char *frame = newest->frames;
    for (int i = 0; *frame && i < FRAMES; i++) {
        size_t length = strcspn(frame, "\n");
        markup_raw(out, i > 0 ? "<br>" : "");
        put_text(out, frame, length);
        frame += length + 1;
    }
    markup_format(out, " | %s | %s | ", first, last);
    put_text(out, b->releases, strlen(b->releases));
    markup_raw(out, " | [Newest](");
    link_write(out, base, newest->folder, REPORT_PAGE);
    markup_raw(out, ") |\n");
}

void summary_markdown(markup *out, const bug_list *list, const char *base)
{
    char headline[64];
    bugs_headline(list, headline, sizeof headline);
    markup_format(out, "## crashcam: %s\n", headline);
    if (list->bug_count > 0) {
        markup_raw(out, "\n| Count | Title | Top frames | First seen (UTC) | Last seen | Releases | Report |\n"
                        "|--:|---|---|---|---|---|---|\n");
    }
    size_t shown = 0;
    while (shown < list->bug_count && out->len < MOST_BYTES) {
        put_row(out, &list->bugs[shown++], base);
    }
    if (shown < list->bug_count) {
        markup_format(out, "\nThe %zu rarest groups are left out.\n", list->bug_count - shown);
    }
    if (list->damage_count > 0) {
        markup_format(out, "\n### %zu left out\n\n", list->damage_count);
    }
    for (size_t i = 0; i < list->damage_count && i < MOST_DAMAGE; i++) {
        markup_raw(out, "- ");
        put_text(out, list->damage[i], strlen(list->damage[i]));
        markup_raw(out, "\n");
    }
}
