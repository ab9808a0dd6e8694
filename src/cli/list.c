/* `crashcam list`: the reports of a directory, oldest first, as a table or as JSON. */
#include "cli/commands.h"
#include "cli/flags.h"
#include "report/read.h"
#include "sentry/outbox.h"
#include "stacks/title.h"
#include "store/date.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROW "%-36s  %-16s  %-19s  %-16s  %-16s  %7s  %-8s  %s"

static void print_detail(const char *label, const char *text)
{
    if (text[0]) {
        cli_print("    %s: %.511s", label, text);
    }
}

/* "2026-01-31 12:00:00" in UTC, however the report spells it. */
static void describe_time(const cJSON *report, char out[DATE_SIZE])
{
    int64_t wall_ms;
    if (!date_parse(json_text_of(report, "time", ""), &wall_ms)) {
        text_copy(out, DATE_SIZE, "unreadable");
        return;
    }
    date_text(wall_ms, out);
    *strchr(out, 'T') = ' ';
    *strchr(out, '.') = '\0';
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

static void print_row(const cJSON *report, const char *folder, const outbox_status *status)
{
    char title[TITLE_SIZE];
    char fingerprint[FINGERPRINT_SIZE];
    char date[DATE_SIZE];
    char program[128];
    char reason[128];
    char length[24] = "none";
    title_of(report, title);
    fingerprint_of(report, fingerprint);
    describe_time(report, date);
    text_copy(program, sizeof program, json_text_of(report, "program", "?"));
    describe_reason(report, reason, sizeof reason);
    const cJSON *footage = json_field(report, "clip");
    if (cJSON_IsObject(footage)) {
        text_format(length, sizeof length, "%.1f s", json_number_of(footage, "duration_ms", 0) / 1000);
    }
    cli_print(ROW, title, fingerprint, date, program, reason, length, status->state, folder);
    print_detail("no clip", json_text_of(report, "problem", ""));
    print_detail("last error", status->last_error);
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

/* Takes `report` over. */
static bool print_object(cJSON *report, const char *folder, const outbox_status *status, bool is_first)
{
    char absolute[OS_PATH_SIZE];
    bool failed = false;
    json_node root = {report, &failed};
    complete_title(root);
    json_put_text(root, "folder", os_absolute_path(folder, absolute, sizeof absolute) ? absolute : folder);
    json_node outbox = json_put_object(root, "outbox");
    json_put_text(outbox, "state", status->state);
    json_put_text_or_null(outbox, "last_error", status->last_error);
    char *text = json_finish(root, false);
    if (!text) {
        cli_say("cannot list %s: out of memory", folder);
        return false;
    }
    printf("%s\n", is_first ? "" : ",");
    cli_print_json(text);
    free(text);
    return true;
}

static bool print_report(const char *folder, bool as_json, size_t *printed)
{
    problem why;
    cJSON *report = report_read(folder, &why);
    if (!report) {
        os_file_facts facts;
        bool still_there = os_path_facts(folder, &facts); /* else retention has just taken it */
        if (still_there) {
            cli_say("%s", why.text);
        }
        return !still_there;
    }
    outbox_status status;
    outbox_status_of(folder, &status);
    bool shown = true;
    if (as_json) {
        shown = print_object(report, folder, &status, *printed == 0);
    } else {
        print_row(report, folder, &status);
        cJSON_Delete(report);
    }
    *printed += shown;
    return shown;
}

static bool print_list(const report_list *list, bool as_json)
{
    if (as_json) {
        printf("[");
    } else if (list->count > 0) {
        cli_print(ROW, "TITLE", "FINGERPRINT", "TIME (UTC)", "PROGRAM", "REASON", "CLIP", "SENTRY", "FOLDER");
    }
    bool all_printed = true;
    size_t printed = 0;
    for (size_t i = 0; i < list->count; i++) {
        char folder[OS_PATH_SIZE];
        report_list_path(list, &list->entries[i], folder);
        all_printed = print_report(folder, as_json, &printed) && all_printed;
    }
    if (as_json) {
        printf("%s]\n", printed ? "\n" : "");
    }
    return all_printed;
}

int command_list(int count, char **arguments)
{
    const char *directory = CLI_DEFAULT_DIRECTORY;
    bool as_json = false;
    const flag flags[] = {
        {"--dir", "DIR", "where the reports are (" CLI_DEFAULT_DIRECTORY ")", flag_path, &directory, 0, 0},
        {"--json", NULL, "an array of each report.json, with \"folder\" and \"outbox\"", flag_switch, &as_json, 0,
         0},
    };
    const flag_table table = {.command = "list",
                              .usage = "[--dir DIR] [--json]",
                              .about = "Lists the reports, oldest first, and says whether each has been sent.",
                              .flags = flags,
                              .flag_count = COUNT_OF(flags)};
    flags_result read = flags_read(&table, &count, arguments);
    if (read != FLAGS_READ) {
        return read == FLAGS_HELPED ? 0 : CLI_USAGE_ERROR;
    }
    report_list list;
    problem why;
    if (!report_list_read(directory, &list, &why)) {
        cli_say("%s", why.text);
        return CLI_FAILED;
    }
    if (list.count == 0 && !as_json) {
        cli_say("no reports in %s", directory);
    }
    bool listed = print_list(&list, as_json);
    report_list_free(&list);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_say("cannot write the list to standard output");
        return CLI_FAILED;
    }
    return listed ? 0 : CLI_FAILED;
}
