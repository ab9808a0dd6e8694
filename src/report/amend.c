/* Adds to a finished report what became known after it was made. */
#include "report/amend.h"

#include "report/document.h"
#include "report/read.h"

#include <stdlib.h>
#include <string.h>

typedef struct replacement {
    char path[OS_PATH_SIZE], draft[OS_PATH_SIZE];
} replacement;

/* Frees `report`. */
static char *json_with_ending(cJSON *report, const report_request *ending)
{
    bool failed = false;
    json_node root = {report, &failed};
    json_set(root, "signal", ending->signal[0] ? cJSON_CreateString(ending->signal) : cJSON_CreateNull());
    json_set(root, "exit_code",
             ending->has_exit_code ? cJSON_CreateNumber((double)ending->exit_code) : cJSON_CreateNull());
    json_set(root, "end_seen", cJSON_CreateBool(!ending->end_unseen));
    json_set(root, "recording_id", cJSON_CreateString(ending->id));
    return json_finish(root, true);
}

static bool write_draft(const replacement *file, const char *text, problem *why)
{
    return path_write_all(file->draft, text, strlen(text), true) ||
           problem_set_os(why, "cannot write %s", file->draft);
}

static bool put_in_place(const replacement *file, problem *why)
{
    return os_rename(file->draft, file->path) || problem_set_os(why, "cannot replace %s", file->path);
}

static bool replace_page(const replacement *file, const char *json, problem *why)
{
    /* In a page each '<' takes six bytes. */
    char *old = path_read_all(file->path, 6 * REPORT_LARGEST_JSON, NULL);
    if (!old) {
        return path_is_absent(file->path) || problem_set_os(why, "cannot read %s", file->path);
    }
    char *page = document_page_with_json(old, json);
    free(old);
    bool replaced = page ? write_draft(file, page, why) && put_in_place(file, why)
                         : problem_set(why, "cannot rewrite %s: out of memory", file->path);
    free(page);
    return replaced;
}

/* report.json goes last: once it names the recording, nobody makes another report of this end. */
static bool replace_texts(const char *folder, const char *json, problem *why)
{
    replacement report;
    replacement page;
    if (!path_join(report.path, OS_PATH_SIZE, folder, REPORT_JSON) ||
        !path_join(report.draft, OS_PATH_SIZE, folder, "." REPORT_JSON) ||
        !path_join(page.path, OS_PATH_SIZE, folder, REPORT_PAGE) ||
        !path_join(page.draft, OS_PATH_SIZE, folder, "." REPORT_PAGE)) {
        return problem_set_os(why, "cannot write in %s", folder);
    }
    if (!write_draft(&report, json, why) || !replace_page(&page, json, why) || !put_in_place(&report, why)) {
        os_remove_file(report.draft);
        os_remove_file(page.draft);
        return false;
    }
    return os_sync_directory(folder) || problem_set_os(why, "cannot sync %s", folder);
}

bool report_add_ending(const char *folder, const report_request *ending, problem *why)
{
    if (!id_is_valid(ending->id)) {
        return problem_set(why, "cannot add the ending to %s: the recording's id is not 32 hex digits", folder);
    }
    cJSON *report = report_read(folder, why);
    if (!report) {
        return false;
    }
    if (strcmp(json_text_of(report, "reason", ""), report_reason_name(REPORT_HANG)) != 0) {
        cJSON_Delete(report);
        return problem_set(why, "cannot add the ending to %s: it is not the report of a hang", folder);
    }
    char *json = json_with_ending(report, ending);
    bool added = json ? replace_texts(folder, json, why)
                      : problem_set(why, "cannot add the ending to %s: out of memory", folder);
    free(json);
    return added;
}
