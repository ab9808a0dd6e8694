/* `crashcam run` records nothing on macOS, so no process is ever under one. */
#include "os/outer_run.h"

#include <errno.h>

bool os_find_inherited_run(os_outer_run *run)
{
    (void)run;
    return false;
}

bool os_run_may_live(const os_outer_run *run)
{
    return os_process_alive(run->process);
}

os_shared *os_ask_run(const os_outer_run *run, os_run_request request, problem *why)
{
    (void)run;
    (void)request;
    problem_set(why, "macOS has no way to it");
    return NULL;
}

bool os_shared_move_for_sandbox(os_shared *shared)
{
    (void)shared;
    errno = ENOTSUP;
    return false;
}
