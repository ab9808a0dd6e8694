/* `crashcam run` cannot record on macOS: the hardened runtime keeps other people's libraries out of a game. */
#include "os/launch.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define NO_HOOKS "macOS needs the library: link it into the game and capture with crashcam_metal.h"

int os_launch_start(const os_launch_request *request, os_launch **launch, problem *why)
{
    *launch = NULL;
    if (request->channel_name) {
        problem_set(why, NO_HOOKS);
        return OS_LAUNCH_FAILED;
    }
    /* Switched off, there is nothing to stay for. */
    execvp(request->arguments[0], request->arguments);
    problem_set_os(why, "cannot run %s", request->arguments[0]);
    return errno == ENOENT ? OS_LAUNCH_NOT_FOUND : OS_LAUNCH_NOT_RUNNABLE;
}

size_t os_check_hooks(os_hook_status *statuses, size_t capacity)
{
    if (capacity == 0) {
        return 0;
    }
    statuses[0] = (os_hook_status){.name = "metal", .detail = {NO_HOOKS}};
    return 1;
}

/* No launch ever comes to be, so nothing can call the rest. */
/* clang-format off */
void os_launch_close(os_launch *launch) { (void)launch; abort(); }
os_process os_launch_child(const os_launch *launch) { (void)launch; abort(); }
bool os_launch_next(os_launch *launch, uint32_t timeout_ms, uint32_t *pid, os_end *end)
{ (void)launch; (void)timeout_ms; (void)pid; (void)end; abort(); }
bool os_launch_has_descendants(os_launch *launch) { (void)launch; abort(); }
bool os_launch_may_present(os_launch *launch) { (void)launch; abort(); }
bool os_launch_interrupted(const os_launch *launch) { (void)launch; abort(); }
void os_launch_inspect(os_launch *launch) { (void)launch; abort(); }
void os_launch_explain(const os_launch *launch, problem *why) { (void)launch; (void)why; abort(); }
/* clang-format on */
