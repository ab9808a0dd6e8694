/* `crashcam selftest`: runs the checks, and prints a table that is fit for a bug report, or JSON. */
#include "selftest/selftest.h"
#include "cli/commands.h"
#include "cli/flags.h"
#include "crashcam.h"
#include "encode/av.h"
#include "os/watch.h"

#include <cJSON.h>
#include <stdio.h>
#include <string.h>

#define ROW_FORMAT "%-18s %-7s %9s  %s"

typedef struct findings {
    bool wanted[SELFTEST_MOST_CHECKS];
    selftest_result results[SELFTEST_MOST_CHECKS];
    unsigned counts[SELFTEST_HANGS + 1];
    char system[160];
} findings;

static const char *const verdict_names[] = {
    [SELFTEST_WORKS] = "ok", [SELFTEST_ABSENT] = "absent", [SELFTEST_FAILS] = "fails", [SELFTEST_HANGS] = "hangs"};

static bool choose_checks(findings *f, int count, char **names)
{
    char known[512] = "";
    for (size_t i = 0; selftest_check_name(i); i++) {
        size_t length = strlen(known);
        text_format(known + length, sizeof known - length, "%s%s", i ? ", " : "", selftest_check_name(i));
        f->wanted[i] = count == 0;
    }
    for (int i = 0; i < count; i++) {
        size_t index = selftest_find_check(names[i]);
        if (index == SELFTEST_MOST_CHECKS) {
            cli_say("'%.100s' is not a check: choose from %s", names[i], known);
            return false;
        }
        f->wanted[index] = true;
    }
    return true;
}

/* ---- The table, a row at a time: what was printed survives a driver that takes the machine down ---- */

static void print_head(const findings *f)
{
    cli_print("crashcam %s on %s, with FFmpeg %s", crashcam_version(), f->system, ffmpeg_version());
    puts("");
    cli_print(ROW_FORMAT, "Check", "Result", "Capture", "GPU and driver, or the reason");
    fflush(stdout);
}

static void print_row(const char *name, const selftest_result *r, const selftest_result *above)
{
    char time[32] = "";
    char gpu[sizeof r->gpu + sizeof r->driver + 2] = "";
    if (r->capture_ns > 0) {
        text_format(time, sizeof time, "%.2f ms", (double)r->capture_ns / NS_PER_MS);
    }
    if (r->gpu[0]) {
        bool same = above && strcmp(r->gpu, above->gpu) == 0 && strcmp(r->driver, above->driver) == 0;
        text_format(gpu, sizeof gpu, same ? "the same" : "%s, %s", r->gpu, r->driver);
    }
    cli_print(ROW_FORMAT, name, verdict_names[r->verdict], time, gpu[0] ? gpu : r->detail.text);
    if (gpu[0] && r->verdict != SELFTEST_WORKS) {
        cli_print(ROW_FORMAT, "", "", "", r->detail.text);
    }
    fflush(stdout);
}

/* ---- JSON ---- */

static void add_text_or_null(cJSON *object, const char *name, const char *text)
{
    cJSON_AddItemToObjectCS(object, name, text[0] ? cJSON_CreateString(text) : cJSON_CreateNull());
}

static cJSON *json_of(const char *name, const selftest_result *r)
{
    cJSON *check = cJSON_CreateObject();
    cJSON_AddStringToObject(check, "name", name);
    cJSON_AddBoolToObject(check, "works", r->verdict == SELFTEST_WORKS);
    cJSON_AddStringToObject(check, "result", verdict_names[r->verdict]);
    cJSON_AddStringToObject(check, "detail", r->detail.text);
    add_text_or_null(check, "gpu", r->gpu);
    add_text_or_null(check, "driver", r->driver);
    add_text_or_null(check, "encoder", r->encoder);
    cJSON_AddItemToObjectCS(check, "capture_ms",
                            r->capture_ns > 0 ? cJSON_CreateNumber((double)r->capture_ns / NS_PER_MS)
                                              : cJSON_CreateNull());
    return check;
}

static void print_json(const findings *f)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "version", crashcam_version());
    cJSON_AddStringToObject(root, "system", f->system);
    cJSON_AddStringToObject(root, "ffmpeg", ffmpeg_version());
    cJSON *checks = cJSON_AddArrayToObject(root, "checks");
    for (size_t i = 0; checks && selftest_check_name(i); i++) {
        if (f->wanted[i]) {
            cJSON_AddItemToArray(checks, json_of(selftest_check_name(i), &f->results[i]));
        }
    }
    char *text = cJSON_Print(root);
    cli_print_json(text ? text : "null");
    puts("");
    cJSON_free(text);
    cJSON_Delete(root);
}

/* ---- The command ---- */

static void run_checks(findings *f, selftest *test, bool as_table)
{
    char name[64];
    char version[64];
    os_describe(name, sizeof name, version, sizeof version);
    text_format(f->system, sizeof f->system, "%s %s", name, version);
    if (as_table) {
        print_head(f);
    }
    const selftest_result *above = NULL;
    for (size_t i = 0; selftest_check_name(i); i++) {
        if (f->wanted[i]) {
            selftest_run(test, i, &f->results[i]);
            f->counts[f->results[i].verdict]++;
            if (as_table) {
                print_row(selftest_check_name(i), &f->results[i], above);
            }
            above = &f->results[i];
        }
    }
}

int command_selftest(int count, char **arguments)
{
    static findings f;
    bool as_json = false;
    const char *directory = NULL;
    uint32_t patience_ms = 10000;
    const flag flags[] = {
        {"--json", NULL, "print JSON", flag_switch, &as_json, 0, 0},
        {"--dir", "DIR", "keep each check's report in a folder of its name here", flag_path, &directory, 0, 0},
        {"--timeout", "TIME", "how long one step of a check may take (10s)", flag_duration, &patience_ms, 100,
         600000}};
    flag_table table = {
        .command = "selftest",
        .usage = "[--json] [--dir DIR] [--timeout TIME] [CHECK...]",
        .about = "Records a crash with each graphics API and encoder here, and checks its clip. It shows no\n"
                 "window and sends nothing. The status is 1 if one that is present fails or hangs.",
        .flags = flags,
        .flag_count = COUNT_OF(flags),
        .takes_operands = true};
    flags_result read = flags_read(&table, &count, arguments);
    if (read != FLAGS_READ || !choose_checks(&f, count, arguments)) {
        return read == FLAGS_HELPED ? 0 : CLI_USAGE_ERROR;
    }
    problem why;
    selftest *test = selftest_open(directory, patience_ms, &why);
    if (!test) {
        cli_say("%s", why.text);
        return CLI_FAILED;
    }
    run_checks(&f, test, !as_json);
    selftest_close(test);
    unsigned failed = f.counts[SELFTEST_FAILS] + f.counts[SELFTEST_HANGS];
    if (as_json) {
        print_json(&f);
    } else {
        printf("\n%u ok, %u absent, %u failed.\n", f.counts[SELFTEST_WORKS], f.counts[SELFTEST_ABSENT], failed);
    }
    return failed ? CLI_FAILED : 0;
}
