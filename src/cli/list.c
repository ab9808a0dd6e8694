/* `crashcam list`: the reports of a directory, oldest first, as a table or as JSON. */
#include "cli/commands.h"
#include "cli/report_walk.h"
#include "sentry/outbox.h"
#include "stacks/title.h"
#include "store/date.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROW "%s%*s  %-16s  %-19s  %-16s  %-16s  %7s  %-8s  %-8.8s  %s"

/* One long title must not push every row off the screen. */
enum { WIDEST_TITLE_COLUMN = 72 };

typedef struct listing {
    int title_width;
    size_t printed;
    bool has_damage;
} listing;

static void print_detail(const char *label, const char *text)
{
    if (text[0]) {
        cli_print("    %s: %.511s", label, text);
    }
}

static int characters_in(const char *text)
{
    int count = 0;
    for (; *text; text++) {
        count += ((unsigned char)*text & 0xc0) != 0x80;
    }
    return count;
}

static bool measure_title(void *user, cJSON *report, const char *folder, int64_t time_ms)
{
    (void)folder;
    (void)time_ms;
    listing *l = user;
    char title[TITLE_SIZE];
    title_of(report, title);
    int width = characters_in(title);
    l->title_width = width > l->title_width && width <= WIDEST_TITLE_COLUMN ? width : l->title_width;
    return true;
}

static int padding_of(const listing *l, const char *title)
{
    int width = characters_in(title);
    return width < l->title_width ? l->title_width - width : 0;
}

static void describe_reason(const cJSON *report, char *out, size_t size)
{
    const char *reason = json_text_of(report, "reason", "?");
    const char *signal = json_text_of(report, "signal", NULL);
    if (signal) {
        text_format(out, size, "%s (%s)", reason, signal);
    } else if (cJSON_IsNumber(json_field(report, "exit_code"))) {
        text_format(out, size, "%s (%.0f)", reason, json_number_of(report, "exit_code", 0));
    } else {
        text_copy(out, size, reason);
    }
}

static bool print_row(void *user, cJSON *report, const char *folder, int64_t time_ms)
{
    listing *l = user;
    if (l->printed++ == 0) {
        cli_print(ROW, "TITLE", padding_of(l, "TITLE"), "", "FINGERPRINT", "TIME (UTC)", "PROGRAM", "REASON",
                  "CLIP", "SENTRY", "ID", "FOLDER");
    }
    outbox_status status;
    outbox_status_of(folder, &status);
    char title[TITLE_SIZE];
    char fingerprint[FINGERPRINT_SIZE];
    char date[DATE_SIZE];
    char program[128];
    char reason[128];
    char length[24] = "none";
    title_of(report, title);
    fingerprint_of(report, fingerprint);
    date_for_people(time_ms, date);
    text_copy(program, sizeof program, json_text_of(report, "program", "?"));
    describe_reason(report, reason, sizeof reason);
    const cJSON *footage = json_field(report, "clip");
    if (cJSON_IsObject(footage)) {
        text_format(length, sizeof length, "%.1f s", json_number_of(footage, "duration_ms", 0) / 1000);
    }
    cli_print(ROW, title, padding_of(l, title), "", fingerprint, date, program, reason, length, status.state,
              json_text_of(report, "id", "?"), folder);
    print_detail("no clip", json_text_of(report, "problem", ""));
    print_detail("last error", status.last_error);
    return true;
}

/* A report of an older release has neither. */
static void complete_title(json_node root)
{
    char text[TITLE_SIZE];
    if (!json_field(root.item, "title")) {
        title_of(root.item, text);
        json_put_text(root, "title", text);
    }
    if (!json_field(root.item, "fingerprint")) {
        fingerprint_of(root.item, text);
        json_put_text(root, "fingerprint", text);
    }
}

static bool print_object(void *user, cJSON *report, const char *folder, int64_t time_ms)
{
    (void)time_ms;
    listing *l = user;
    char absolute[OS_PATH_SIZE];
    outbox_status status;
    outbox_status_of(folder, &status);
    bool failed = false;
    json_node root = {report, &failed};
    complete_title(root);
    json_put_text(root, "folder", os_absolute_path(folder, absolute, sizeof absolute) ? absolute : folder);
    json_node outbox = json_put_object(root, "outbox");
    json_put_text(outbox, "state", status.state);
    json_put_text_or_null(outbox, "last_error", status.last_error);
    char *text = failed ? NULL : cJSON_PrintUnformatted(report);
    if (text) {
        printf("%s\n", l->printed++ == 0 ? "" : ",");
        cli_print_json(text);
        cJSON_free(text);
    } else {
        cli_say("cannot list %s: out of memory", folder);
        l->has_damage = true;
    }
    return true;
}

static bool pass_damage_over(void *user, const char *sentence)
{
    (void)user;
    (void)sentence;
    return true;
}

static bool say_damage(void *user, const char *sentence)
{
    cli_say("%s", sentence);
    ((listing *)user)->has_damage = true;
    return true;
}

static bool print_list(const char *directory, const report_filter *filter, bool as_json)
{
    listing l = {.title_width = characters_in("TITLE")};
    if (as_json) {
        printf("[");
        report_walk_directory(&(report_walk){*filter, true, print_object, say_damage, &l}, directory);
        printf("%s]\n", l.printed ? "\n" : "");
    } else {
        report_walk_directory(&(report_walk){*filter, false, measure_title, pass_damage_over, &l}, directory);
        report_walk_directory(&(report_walk){*filter, false, print_row, say_damage, &l}, directory);
    }
    if (l.printed == 0 && !as_json && !l.has_damage) {
        bool is_filtered = filter->reasons || filter->tag_count || filter->since_ms;
        cli_say("no %sreports in %s", is_filtered ? "such " : "", directory);
    }
    return !l.has_damage;
}

int command_list(int count, char **arguments)
{
    const char *directory = CLI_DEFAULT_DIRECTORY;
    bool as_json = false;
    report_filter filter = {0};
    flag flags[2 + FILTER_FLAGS] = {
        {"--dir", "DIR", "where the reports are (" CLI_DEFAULT_DIRECTORY ")", flag_directory, &directory, 0, 0},
        {"--json", NULL, "an array of each report.json, with \"folder\" and \"outbox\"", flag_switch, &as_json, 0,
         0},
    };
    report_filter_flags(&filter, flags + COUNT_OF(flags) - FILTER_FLAGS);
    const flag_table table = {.command = "list",
                              .usage = "[--dir DIR] [--json] [--reason REASON] [--tag KEY[=VALUE]] [--since TIME]",
                              .about = "Lists the reports, oldest first, and says whether each has been sent.",
                              .flags = flags,
                              .flag_count = COUNT_OF(flags)};
    flags_result read = flags_read(&table, &count, arguments);
    if (read != FLAGS_READ) {
        return read == FLAGS_HELPED ? 0 : CLI_USAGE_ERROR;
    }
    bool listed = print_list(directory, &filter, as_json);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_say("cannot write the list to standard output");
        return CLI_FAILED;
    }
    return listed ? 0 : CLI_FAILED;
}
