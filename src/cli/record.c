/* `crashcam record CHANNEL`: the recorder process, as the library starts it. */
#include "cli/commands.h"
#include "cli/flags.h"
#include "os/watch.h"
#include "recorder/recorder.h"

#include <stdlib.h>

int command_record(int count, char **arguments)
{
    if (count != 1 || arguments[0][0] == '-') {
        cli_say("record is for the library's own use; a game is recorded by `crashcam run -- GAME`");
        return CLI_USAGE_ERROR;
    }
    os_become_background();
    problem why;
    if (!recorder_run(arguments[0], &why)) {
        cli_say("%s", why.text);
        _Exit(CLI_FAILED);
    }
    return 0;
}
