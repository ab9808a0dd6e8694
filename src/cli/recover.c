/* `crashcam recover`: makes reports of the recordings that died together with their recorder. */
#include "cli/commands.h"
#include "cli/flags.h"
#include "report/report.h"

static void tell(void *user, const report_outcome *outcome, const problem *why)
{
    ++*(size_t *)user;
    if (why) {
        cli_say("%s", why->text);
    } else if (outcome->has_clip) {
        cli_say("recovered: %s/" REPORT_CLIP, outcome->folder);
    } else {
        cli_say("recovered: %s (no clip: %s)", outcome->folder, outcome->no_clip.text);
    }
}

int command_recover(int count, char **arguments)
{
    const char *directory = CLI_DEFAULT_DIRECTORY;
    const flag flags[] = {
        {"--dir", "DIR", "where the recordings are (" CLI_DEFAULT_DIRECTORY ")", flag_path, &directory, 0, 0},
    };
    const flag_table table = {.command = "recover",
                              .usage = "[--dir DIR]",
                              .about = "Makes a report of each recording whose game and recorder died together.",
                              .flags = flags,
                              .flag_count = COUNT_OF(flags)};
    flags_result read = flags_read(&table, &count, arguments);
    if (read != FLAGS_READ) {
        return read == FLAGS_HELPED ? 0 : CLI_USAGE_ERROR;
    }
    size_t found = 0;
    bool recovered = report_recover(directory, tell, &found);
    if (found == 0) {
        cli_say("nothing to recover in %s", directory);
    }
    return recovered ? 0 : CLI_FAILED;
}
