/* Reads each report of a directory for `list` and `summary`, oldest first. */
#include "cli/report_walk.h"

#include "report/read.h"
#include "store/date.h"

static bool walk_report(const report_walk *walk, const char *folder, int64_t written_ms)
{
    problem why;
    cJSON *report = walk->whole ? report_read(folder, &why) : report_skim(folder, &why);
    if (!report) {
        /* Retention may just have taken it. */
        return path_is_absent(folder) || walk->visit_damage(walk->user, why.text);
    }
    int64_t time_ms;
    if (!date_parse(json_text_of(report, "time", ""), &time_ms)) {
        time_ms = written_ms;
    }
    bool go_on =
        !report_filter_passes(&walk->filter, report, time_ms) || walk->visit(walk->user, report, folder, time_ms);
    cJSON_Delete(report);
    return go_on;
}

bool report_walk_directory(const report_walk *walk, const char *directory)
{
    report_list list;
    problem why;
    if (!report_list_read_all(directory, &list, &why)) {
        return walk->visit_damage(walk->user, why.text);
    }
    bool go_on = true;
    for (size_t i = 0; go_on && i < list.count; i++) {
        char folder[OS_PATH_SIZE];
        report_list_path(&list, &list.entries[i], folder);
        go_on = walk_report(walk, folder, list.entries[i].written_ms);
    }
    report_list_free(&list);
    return go_on;
}
