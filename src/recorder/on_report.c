/* Runs the program of `--on-report`. */
#include "recorder/on_report.h"

enum { COMMAND_PATIENCE_MS = 60000 };

void on_report_run(channel *c, recorder_state *state, const char *name)
{
    char folder[OS_PATH_SIZE];
    text_format(folder, sizeof folder, "%s/" REPORT_FOLDERS "/%s", channel_settings(c)->directory, name);
    const char *arguments[] = {channel_settings(c)->on_report, folder, NULL};
    os_end end;
    problem why = {""};
    if (!os_run(arguments, COMMAND_PATIENCE_MS, &end)) {
        problem_set_os(&why, "cannot run --on-report %s", arguments[0]);
    } else if (end.kind != OS_END_UNKNOWN && os_end_status(end) != 0) {
        problem_set(&why, "--on-report %s failed with status %d", arguments[0], os_end_status(end));
    }
    if (why.text[0]) {
        state_error(state, "%s", why.text);
    }
}
