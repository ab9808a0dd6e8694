/* `crashcam doctor`: which hooks and encoders work on this machine, and why the others do not. */
#include "cli/commands.h"
#include "cli/flags.h"
#include "crashcam.h"
#include "encode/video.h"
#include "launch/launch.h"

#include <cJSON.h>
#include <stdio.h>
#include <stdlib.h>

static void add_finding(cJSON *list, const char *name, bool works, const char *detail)
{
    cJSON *finding = cJSON_CreateObject();
    cJSON_AddStringToObject(finding, "name", name);
    cJSON_AddBoolToObject(finding, "works", works);
    cJSON_AddStringToObject(finding, "detail", detail);
    if (!cJSON_AddItemToArray(list, finding)) {
        cJSON_Delete(finding);
    }
}

/* Returns the encoder that `auto` would take, or null. */
static const char *examine(cJSON *findings)
{
    hook_status hooks[8];
    size_t hook_count = launch_check_hooks(hooks, COUNT_OF(hooks));
    cJSON *list = cJSON_AddArrayToObject(findings, "hooks");
    for (size_t i = 0; i < hook_count; i++) {
        add_finding(list, hooks[i].name, hooks[i].works, hooks[i].detail.text);
    }
    const char *first = NULL;
    list = cJSON_AddArrayToObject(findings, "encoders");
    os_gpus gpus;
    int rows[VIDEO_MOST_ROWS];
    os_list_gpus(&gpus);
    video_list_rows(&gpus, rows);
    for (int i = 0; i < video_row_count(); i++) {
        int row = rows[i];
        problem why;
        bool works = video_probe(row, &why);
        add_finding(list, video_row_name(row), works,
                    !works                       ? why.text
                    : video_row_is_software(row) ? "software"
                                                 : "hardware");
        first = first || !works ? first : video_row_name(row);
    }
    return first;
}

static void print_findings(const char *title, const cJSON *list)
{
    printf("\n%s\n", title);
    for (const cJSON *finding = list ? list->child : NULL; finding; finding = finding->next) {
        const char *name = cJSON_GetStringValue(cJSON_GetObjectItem(finding, "name"));
        const char *detail = cJSON_GetStringValue(cJSON_GetObjectItem(finding, "detail"));
        cli_print("  %-18s %-4s %s", name ? name : "",
                  cJSON_IsTrue(cJSON_GetObjectItem(finding, "works")) ? "ok" : "no", detail ? detail : "");
    }
}

int command_doctor(int count, char **arguments)
{
    bool as_json = false;
    const flag flags[] = {{"--json", NULL, "print JSON", flag_switch, &as_json, 0, 0}};
    flag_table table = {.command = "doctor",
                        .usage = "[--json]",
                        .about = "Tries each hook and each encoder. The status is 1 if no encoder works.",
                        .flags = flags,
                        .flag_count = COUNT_OF(flags)};
    flags_result read = flags_read(&table, &count, arguments);
    if (read != FLAGS_READ) {
        return read == FLAGS_HELPED ? 0 : CLI_USAGE_ERROR;
    }
    cJSON *findings = cJSON_CreateObject();
    cJSON_AddStringToObject(findings, "version", crashcam_version());
    const char *encoder = examine(findings);
    cJSON_AddItemToObject(findings, "encoder", encoder ? cJSON_CreateString(encoder) : cJSON_CreateNull());
    if (as_json) {
        char *text = cJSON_Print(findings);
        cli_print_json(text ? text : "null");
        puts("");
        cJSON_free(text);
    } else {
        printf("crashcam %s\n", crashcam_version());
        print_findings("Hooks, for `crashcam run`:", cJSON_GetObjectItem(findings, "hooks"));
        print_findings("Encoders, in the order tried:", cJSON_GetObjectItem(findings, "encoders"));
        printf(encoder ? "\nClips will be encoded with %s.\n" : "\nNo encoder works, so %s.\n",
               encoder ? encoder : "reports will have no clip");
        puts("`crashcam selftest` records a crash with each, and checks the clip.");
    }
    cJSON_Delete(findings);
    return encoder ? 0 : CLI_FAILED;
}
