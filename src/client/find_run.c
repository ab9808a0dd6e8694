/* Decides whether a game joins a `crashcam run`, records alone, or must not record. */
#include "client/find_run.h"

#include "channel/outer_run.h"

run_search find_run(channel **out, problem *why)
{
    problem obstacle = {""};
    outer_run run = channel_find_outer_run(&obstacle);
    *out = run.channel;
    if (run.channel) {
        return RUN_FOUND;
    }
    if (run.may_live) {
        problem_set(why, "nothing is recorded, as the `crashcam run` around this game cannot be joined: %s",
                    obstacle.text);
    } else if (run.masked) {
        problem_set(why, "nothing is recorded, as the `crashcam run` that started this game has ended and its "
                         "masks would be missing: unset CRASHCAM_RUN to record without them");
    }
    return run.may_live || run.masked ? RUN_UNREACHABLE : RUN_NONE;
}
