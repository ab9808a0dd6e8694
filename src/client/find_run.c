/* Finds the `crashcam run` that this process was started under. */
#include "client/find_run.h"

run_search find_run(channel **out, problem *why)
{
    char name[OS_SHARED_NAME_SIZE];
    if (!os_get_environment(OS_CHANNEL_VARIABLE, name, sizeof name)) {
        return RUN_NONE;
    }
    /* The variable outlives its recording in a process that `run` left behind. */
    *out = channel_open(name, why);
    return *out ? RUN_FOUND : RUN_NONE;
}
