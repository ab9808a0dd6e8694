/* Makes the calls of crashcam_reports.h for a test: reports_tool DIRECTORY DSN [send|delete|get INDEX]...
 * Prints a line "CALL RESULT" for each, and for `get` the report's fields after it, parted by tabs. */
#include "crashcam_reports.h"
#include "support/check.h"

#include <inttypes.h>

static void get(const crashcam_reports *reports, size_t index)
{
    crashcam_report_info info = {.struct_size = sizeof info};
    crashcam_result result = crashcam_reports_get(reports, index, &info);
    printf("get %d\t%" PRIu32 "\t%s\t%s\t%" PRId64 "\t%" PRIu64 "\t%s\t%s\t%s\n", result, info.state, info.id,
           info.reason, info.time_ms, info.clip_bytes, info.folder, info.clip_path, info.last_error);
}

int main(int count, char **arguments)
{
    CHECK(count >= 3);
    crashcam_reports_options options = {
        .struct_size = sizeof options, .directory = arguments[1], .sentry_dsn = arguments[2]};
    crashcam_reports *reports;
    printf("open %d\n", crashcam_reports_open(&options, &reports));
    printf("count %zu\n", crashcam_reports_count(reports));
    for (int i = 3; i + 1 < count; i += 2) {
        size_t index = (size_t)atoi(arguments[i + 1]);
        if (strcmp(arguments[i], "get") == 0) {
            get(reports, index);
        } else if (strcmp(arguments[i], "send") == 0) {
            printf("send %d\n", crashcam_reports_send(reports, index));
        } else {
            printf("delete %d\n", crashcam_reports_delete(reports, index));
        }
    }
    crashcam_reports_close(reports);
    return 0;
}
