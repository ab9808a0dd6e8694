/* `crashcam open`: shows a report's page in the browser. */
#include "cli/commands.h"
#include "cli/flags.h"
#include "os/watch.h"
#include "store/folders.h"

int command_open(int count, char **arguments)
{
    const char *directory = CLI_DEFAULT_DIRECTORY;
    const flag flags[] = {
        {"--dir", "DIR", "where the reports are (" CLI_DEFAULT_DIRECTORY ")", flag_path, &directory, 0, 0},
    };
    const flag_table table = {.command = "open",
                              .usage = "[--dir DIR] [REPORT]",
                              .about = "Opens a report's page in the browser: the newest, or the one named by its "
                                       "folder, a file in it,\nor the start of its id.",
                              .flags = flags,
                              .flag_count = COUNT_OF(flags),
                              .takes_operands = true};
    flags_result read = flags_read(&table, &count, arguments);
    if (read != FLAGS_READ) {
        return read == FLAGS_HELPED ? 0 : CLI_USAGE_ERROR;
    }
    if (count > 1) {
        cli_say("open takes one report, not %d: see `crashcam open --help`", count);
        return CLI_USAGE_ERROR;
    }
    char folder[OS_PATH_SIZE];
    char page[OS_PATH_SIZE];
    problem why;
    const char *wanted = count > 0 ? flags_expand_home(arguments[0], &why) : NULL;
    if (count > 0 && !wanted) {
        cli_say("%s %s", arguments[0], why.text);
        return CLI_USAGE_ERROR;
    }
    if (!report_locate(directory, wanted, folder, &why)) {
        cli_say("%s", why.text);
        return CLI_FAILED;
    }
    os_file_facts facts;
    if (!path_join(page, sizeof page, folder, REPORT_PAGE) || !os_path_facts(page, &facts) ||
        !os_open_document(page)) {
        problem_set_os(&why, "cannot open %s in a browser", page);
        cli_say("%s", why.text);
        return CLI_FAILED;
    }
    cli_print("%s", page);
    return 0;
}
