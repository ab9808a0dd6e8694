/* `crashcam record CHANNEL`: the recorder process, as the library starts it. */
#include "channel/status.h"
#include "cli/commands.h"
#include "cli/flags.h"
#include "os/outer_run.h"
#include "os/watch.h"
#include "recorder/recorder.h"

#include <stdlib.h>

/* A game of the first release that cannot join its `crashcam run` starts a recorder of its own. */
static bool would_lose_masks(const char *channel_name)
{
    os_outer_run run;
    /* It stays open: closing it would close the descriptor that the name stands for. */
    static channel *c;
    c = os_find_run(&run) && run.masked ? channel_open(channel_name, NULL) : NULL;
    if (!c || channel_settings(c)->mask_count > 0) {
        return false;
    }
    channel_log(c, CRASHCAM_LOG_ERROR,
                "nothing is recorded, as this game has not joined the `crashcam run` around it and would lack its "
                "masks: keep " OS_CHANNEL_VARIABLE " in its environment, or link a newer crashcam");
    channel_set_failed(c);
    return true;
}

int command_record(int count, char **arguments)
{
    if (count != 1 || arguments[0][0] == '-') {
        cli_say("record is for the library's own use; a game is recorded by `crashcam run -- GAME`");
        return CLI_USAGE_ERROR;
    }
    os_become_background();
    if (would_lose_masks(arguments[0])) {
        return CLI_FAILED;
    }
    problem why;
    if (!recorder_run(arguments[0], &why)) {
        cli_say("%s", why.text);
        _Exit(CLI_FAILED);
    }
    return 0;
}
