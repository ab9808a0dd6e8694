/* Reads a finished report back. */
#include "report/read.h"

#include "report/skim.h"
#include "stacks/title.h"

#include <stdlib.h>

static cJSON *read_json(const char *folder, bool skims, problem *why)
{
    char path[OS_PATH_SIZE];
    size_t size = 0;
    char *text =
        path_join(path, sizeof path, folder, REPORT_JSON) ? path_read_all(path, REPORT_LARGEST_JSON, &size) : NULL;
    if (!text) {
        problem_set_os(why, "cannot read %s", path);
        return NULL;
    }
    cJSON *report = cJSON_ParseWithLength(text, skims ? skim_json(text, size) : size);
    free(text);
    if (json_number_of(report, "format", 0) < 1) {
        problem_set(why, "cannot read %s: it %s", path,
                    report ? "is not a report: it has no number as its \"format\"" : JSON_UNPARSED);
        cJSON_Delete(report);
        return NULL;
    }
    return report;
}

cJSON *report_read(const char *folder, problem *why)
{
    return read_json(folder, false, why);
}

cJSON *report_skim(const char *folder, problem *why)
{
    cJSON *report = read_json(folder, true, why);
    /* We put the thread that the title names first, but another writer may not have. */
    if (json_first(report, "threads") && !json_field(report, "title_frame") &&
        (!json_field(report, "fingerprint") || !title_frame(report))) {
        cJSON_Delete(report);
        return report_read(folder, why);
    }
    return report;
}
