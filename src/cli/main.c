/* The `crashcam` command: finds the subcommand. */
#include "cli/commands.h"
#include "cli/flags.h"
#include "crashcam.h"
#include "launch/launch.h"
#include "os/watch.h"
#include "outside/helpers.h"
#include "selftest/selftest.h"
#include "stacks/worker.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    int (*run)(int count, char **arguments);
    const char *about; /* null: not for people */
} commands[] = {
    {"run", command_run, "Run a game, and make a report with a clip if it crashes"},
    {"save", command_save, "Make a report of each game that is being recorded now"},
    {"list", command_list, "List the reports"},
    {"summary", command_summary, "Group reports by bug: a table, a page, JUnit XML or Markdown"},
    {"open", command_open, "Open the newest report in a browser"},
    {"symbolize", command_symbolize, "Name the frames of a stripped game from its debug files"},
    {"recover", command_recover, "Make reports from recordings whose recorder died"},
    {"upload", command_upload, "Send reports to Sentry"},
    {"doctor", command_doctor, "Say which hooks and encoders work here"},
    {"selftest", command_selftest, "Record a crash with each graphics API and encoder, and check the clips"},
    {"record", command_record, NULL},
    {LAUNCH_HELPER_COMMAND, outside_helper_main, NULL},
    {SELFTEST_GAME_COMMAND, selftest_game_main, NULL},
    {STACK_WORKER_COMMAND, stack_worker_main, NULL},
};

static void print_help(FILE *stream)
{
    fputs("crashcam keeps the last seconds of a game, and delivers them as an MP4 with the crash report.\n\n"
          "Usage: crashcam run [options] -- GAME [ARGS...]\n"
          "       crashcam COMMAND [options]\n\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (commands[i].about) {
            fprintf(stream, "  %-10s %s\n", commands[i].name, commands[i].about);
        }
    }
    fputs("\n`crashcam COMMAND --help` lists a command's options. `crashcam --version` gives the version.\n",
          stream);
}

static int dispatch(int count, char **arguments)
{
    if (count < 2) {
        print_help(stderr);
        return CLI_USAGE_ERROR;
    }
    const char *name = arguments[1];
    if (strcmp(name, "help") == 0 && count > 2) {
        name = arguments[2];
        arguments[2] = "--help";
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
        return 0;
    }
    if (strcmp(name, "--version") == 0 || strcmp(name, "-V") == 0) {
        printf("crashcam %s\n", crashcam_version());
        return 0;
    }
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(name, commands[i].name) == 0) {
            return commands[i].run(count - 2, arguments + 2);
        }
    }
    cli_say("'%s' is not a command: see `crashcam --help`; a game is started by `crashcam run -- GAME`", name);
    return CLI_USAGE_ERROR;
}

int main(int count, char **arguments)
{
    os_prepare_main(&count, &arguments);
    int status = dispatch(count, arguments);
    if (status == 0 && (fflush(stdout) != 0 || ferror(stdout))) {
        cli_say("cannot write to the standard output");
        return CLI_FAILED;
    }
    return status;
}
