/* Turns a recording's attachments, some of which are patterns, into the files that there are now. */
#include "report/patterns.h"

#include "os/files.h"

#include <string.h>

bool pattern_is_in(const char *path)
{
    os_file_facts facts;
    return strpbrk(path_base_name(path), "*?") && !os_path_facts(path, &facts);
}

static const char *after_character(const char *text)
{
    do {
        text++;
    } while (((unsigned char)*text & 0xc0) == 0x80);
    return text;
}

static int folded(char c, bool ignore_case)
{
    return ignore_case && c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* Windows has no fnmatch, and its own matcher takes `*.log` to cover `game.log1` too. Only the last star is ever
 * gone back to, so the time is at most the product of the two lengths. */
bool pattern_matches(const char *pattern, const char *name, bool ignore_case)
{
    if (name[0] == '.' && pattern[0] != '.') {
        return false;
    }
    const char *after_star = NULL;
    const char *star_ends = NULL;
    while (*name) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_ends = name;
        } else if (*pattern == '?' || folded(*pattern, ignore_case) == folded(*name, ignore_case)) {
            name = *pattern++ == '?' ? after_character(name) : name + 1;
        } else if (after_star) {
            pattern = after_star;
            name = star_ends = after_character(star_ends);
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

typedef struct match {
    char name[sizeof((chosen_file *)0)->match];
    int64_t modified_ms;
} match;

typedef struct search {
    char folder[OS_PATH_SIZE];
    const char *pattern;
    match newest[CRASHCAM_MAX_ATTACHMENTS]; /* newest first */
    size_t total;
} search;

static bool is_newer(const match *a, const match *b)
{
    return a->modified_ms != b->modified_ms ? a->modified_ms > b->modified_ms : strcmp(a->name, b->name) > 0;
}

/* A link is passed over: it may lead anywhere, and whoever wrote the pattern did not name it. */
static bool consider(void *user, const char *name)
{
    search *s = user;
    char path[OS_PATH_SIZE];
    os_file_facts facts;
    match found;
    if (!pattern_matches(s->pattern, name, os_names_ignore_case) ||
        !text_copy(found.name, sizeof found.name, name) || !path_join(path, sizeof path, s->folder, name) ||
        !os_path_facts(path, &facts) || facts.is_directory || facts.is_link) {
        return true;
    }
    found.modified_ms = facts.modified_ms;
    size_t place = s->total < COUNT_OF(s->newest) ? s->total : COUNT_OF(s->newest);
    for (; place > 0 && is_newer(&found, &s->newest[place - 1]); place--) {
        if (place < COUNT_OF(s->newest)) {
            s->newest[place] = s->newest[place - 1];
        }
    }
    if (place < COUNT_OF(s->newest)) {
        s->newest[place] = found;
    }
    s->total++;
    return true;
}

static void find_matches(const char *path, search *s)
{
    s->total = 0;
    s->pattern = path_base_name(path);
    if (pattern_is_in(path)) {
        text_format(s->folder, sizeof s->folder, "%.*s", (int)(s->pattern - path), path);
        os_list_directory(s->folder, consider, s);
    }
}

/* One more at a time to each that wants it, so that a folder of old logs crowds nothing out. */
static void share_places(const size_t *wanted, size_t *given, size_t count)
{
    size_t left = CRASHCAM_MAX_ATTACHMENTS;
    for (size_t round = 0; round < CRASHCAM_MAX_ATTACHMENTS; round++) {
        for (size_t i = 0; i < count && left > 0; i++) {
            if (round == 0 || round < wanted[i]) {
                given[i] = round + 1;
                left--;
            }
        }
    }
}

size_t patterns_choose(const recording *rec, chosen_file out[CRASHCAM_MAX_ATTACHMENTS])
{
    size_t count =
        rec->attachment_count < CRASHCAM_MAX_ATTACHMENTS ? rec->attachment_count : CRASHCAM_MAX_ATTACHMENTS;
    size_t wanted[CRASHCAM_MAX_ATTACHMENTS] = {0};
    size_t given[CRASHCAM_MAX_ATTACHMENTS] = {0};
    search s;
    for (size_t i = 0; i < count; i++) {
        find_matches(rec->attachments[i], &s);
        wanted[i] = s.total;
    }
    share_places(wanted, given, count);

    size_t chosen = 0;
    for (uint32_t i = 0; i < count; i++) {
        find_matches(rec->attachments[i], &s);
        size_t taken = 0;
        do {
            out[chosen] = (chosen_file){.attachment = i};
            text_copy(out[chosen++].match, sizeof out->match, taken < s.total ? s.newest[taken].name : "");
        } while (++taken < given[i] && taken < s.total);
        out[chosen - 1].left_out = s.total > taken ? (uint32_t)(s.total - taken) : 0;
    }
    return chosen;
}

void patterns_path(const recording *rec, const chosen_file *chosen, char out[OS_PATH_SIZE])
{
    const char *path = rec->attachments[chosen->attachment];
    size_t kept = chosen->match[0] ? (size_t)(path_base_name(path) - path) : strlen(path);
    text_format(out, OS_PATH_SIZE, "%.*s%s", (int)kept, path, chosen->match);
}
