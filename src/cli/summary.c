/* `crashcam summary`: the reports of any number of directories, grouped by fingerprint. */
#include "cli/commands.h"
#include "cli/report_walk.h"
#include "store/date.h"
#include "store/paths.h"
#include "summary/formats.h"
#include "summary/links.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_SEARCH = 4 };

typedef struct gathering {
    report_walk walk;
    bug_list list;
    problem why; /* it has ended */
    bool has_ended;
} gathering;

static bool add_report(void *user, cJSON *report, const char *folder, int64_t time_ms)
{
    gathering *g = user;
    return bugs_add_report(&g->list, report, folder, time_ms, &g->why);
}

static bool add_damage(void *user, const char *sentence)
{
    gathering *g = user;
    cli_say("%s", sentence);
    return bugs_add_damage(&g->list, sentence, &g->why);
}

typedef struct search {
    gathering *gathering;
    const char *directory;
    int depth;
} search;

static void search_directory(search *s);

static bool search_entry(void *user, const char *name)
{
    const search *s = user;
    gathering *g = s->gathering;
    char path[OS_PATH_SIZE];
    os_file_facts facts;
    if (strcmp(name, REPORT_FOLDERS) == 0) {
        g->has_ended = !report_walk_directory(&g->walk, s->directory);
    } else if (name[0] != '.' && s->depth < DEEPEST_SEARCH && path_join(path, sizeof path, s->directory, name) &&
               os_path_facts(path, &facts) && facts.is_directory && !facts.is_link) {
        search_directory(&(search){g, path, s->depth + 1});
    }
    return !g->has_ended;
}

/* A CI server unpacks each job's directory in a folder of its own, so those below this one count too. */
static void search_directory(search *s)
{
    problem why;
    if (!os_list_directory(s->directory, search_entry, s)) {
        problem_set_os(&why, "cannot read the directory %s", s->directory);
        s->gathering->has_ended = !add_damage(s->gathering, why.text);
    }
}

static void gather(gathering *g, const char *directory)
{
    char path[OS_PATH_SIZE];
    if (g->has_ended) {
        return;
    }
    if (link_absolute_path(directory, path) && strcmp(path_base_name(path), REPORT_FOLDERS) == 0 &&
        !path_is_absent(path)) {
        path_to_parent(path);
        g->has_ended = !report_walk_directory(&g->walk, path);
    }
    if (!g->has_ended) {
        search_directory(&(search){g, directory, 0});
    }
}

static void print_table(const bug_list *list)
{
    if (list->bug_count > 0) {
        cli_print("%5s  %-16s  %-19s  %-19s  %s", "COUNT", "FINGERPRINT", "FIRST (UTC)", "LAST", "TITLE");
    }
    for (size_t i = 0; i < list->bug_count; i++) {
        const bug *b = &list->bugs[i];
        char first[DATE_SIZE];
        char last[DATE_SIZE];
        date_for_people(b->first_ms, first);
        date_for_people(b->last_ms, last);
        cli_print("%5zu  %-16s  %s  %s  %s%s%s%s", b->count, b->reports->fingerprint, first, last,
                  b->reports->title, b->releases[0] ? "  [" : "", b->releases, b->releases[0] ? "]" : "");
    }
}

static bool write_text(const char *path, const char *folder, const char *text)
{
    if (strcmp(path, "-") == 0) {
        return fputs(text, stdout) >= 0;
    }
    return path_make_directories(folder) && path_write_all(path, text, strlen(text), false);
}

static bool write_summary(const char *path, summary_format *format, const bug_list *list)
{
    char folder[OS_PATH_SIZE];
    bool written = link_absolute_path(path, folder);
    if (written) {
        markup out;
        markup_start(&out);
        path_to_parent(folder);
        format(&out, list, folder);
        char *text = markup_finish(&out);
        written = text ? write_text(path, folder, text) : os_fail(OS_FAIL_NO_MEMORY);
        free(text);
    }
    if (!written) {
        problem why;
        problem_set_os(&why, "cannot write %s", path);
        cli_say("%s", why.text);
    }
    return written;
}

typedef struct output {
    summary_format *format;
    const char *path;
} output;

static bool show(const bug_list *list, const output *outputs, size_t count)
{
    bool has_file = false;
    bool written = true;
    for (const output *o = outputs; o < outputs + count; o++) {
        has_file = has_file || o->path;
        written = (!o->path || write_summary(o->path, o->format, list)) && written;
    }
    if (!has_file) {
        print_table(list);
    }
    char headline[64];
    bugs_headline(list, headline, sizeof headline);
    fflush(stdout);
    cli_say("%s", headline);
    return written;
}

int command_summary(int count, char **arguments)
{
    gathering g = {.walk = {.visit = add_report, .visit_damage = add_damage, .user = &g}};
    path_list directories = {0};
    output outputs[] = {{summary_html, NULL}, {summary_junit, NULL}, {summary_markdown, NULL}};
    flag flags[4 + FILTER_FLAGS] = {
        {"--dir", "DIR", "where the reports are, in it or below; may repeat (" CLI_DEFAULT_DIRECTORY ")",
         flag_paths, &directories, 0, FLAG_MAX_PATHS},
        {"--html", "FILE", "write a page", flag_path, &outputs[0].path, 0, 0},
        {"--junit", "FILE", "write JUnit XML, with a test case for each group", flag_path, &outputs[1].path, 0, 0},
        {"--markdown", "FILE", "write a table for a CI job's summary", flag_path, &outputs[2].path, 0, 0},
    };
    report_filter_flags(&g.walk.filter, flags + COUNT_OF(flags) - FILTER_FLAGS);
    const flag_table table = {.command = "summary",
                              .usage = "[--dir DIR] [--html FILE] [--junit FILE] [--markdown FILE] [DIR...]",
                              .about = "Groups reports by fingerprint, the most frequent first. With no file to "
                                       "write, it prints a table.\nA FILE of - is the standard output.",
                              .flags = flags,
                              .flag_count = COUNT_OF(flags),
                              .takes_operands = true};
    flags_result read = flags_read(&table, &count, arguments);
    if (read != FLAGS_READ) {
        return read == FLAGS_HELPED ? 0 : CLI_USAGE_ERROR;
    }
    for (size_t i = 0; i < directories.count; i++) {
        gather(&g, directories.paths[i]);
    }
    for (int i = 0; i < count; i++) {
        const char *expanded = flags_expand_home(arguments[i], NULL);
        gather(&g, expanded ? expanded : arguments[i]);
    }
    if (directories.count == 0 && count == 0 && !path_is_absent(CLI_DEFAULT_DIRECTORY)) {
        gather(&g, CLI_DEFAULT_DIRECTORY);
    }
    bool grouped = !g.has_ended && bugs_group(&g.list, &g.why);
    if (!grouped) {
        cli_say("%s", g.why.text);
    }
    bool is_whole = grouped && show(&g.list, outputs, COUNT_OF(outputs)) && g.list.damage_count == 0;
    bugs_free(&g.list);
    return is_whole ? 0 : CLI_FAILED;
}
