/* Reads a finished report back. */
#include "report/read.h"

#include <stdlib.h>

cJSON *report_read(const char *folder, problem *why)
{
    char path[OS_PATH_SIZE];
    size_t size = 0;
    char *text =
        path_join(path, sizeof path, folder, REPORT_JSON) ? path_read_all(path, REPORT_LARGEST_JSON, &size) : NULL;
    if (!text) {
        problem_set_os(why, "cannot read %s", path);
        return NULL;
    }
    cJSON *report = cJSON_ParseWithLength(text, size);
    free(text);
    if (json_number_of(report, "format", 0) < 1) {
        problem_set(why, "cannot read %s: it %s", path,
                    report ? "is not a report: it has no number as its \"format\"" : JSON_UNPARSED);
        cJSON_Delete(report);
        return NULL;
    }
    return report;
}
