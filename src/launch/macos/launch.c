/* `crashcam run` cannot record on macOS: the hardened runtime keeps other people's libraries out of a game. */
#include "launch/launch.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#define NO_HOOKS "macOS needs the library: link it into the game and capture with crashcam_metal.h"

int launch_start(const launch_request *request, launched_game **launch, problem *why)
{
    *launch = NULL;
    if (request->memory) {
        problem_set(why, NO_HOOKS);
        return LAUNCH_FAILED;
    }
    /* Switched off, there is nothing to stay for. */
    execvp(request->arguments[0], request->arguments);
    problem_set_os(why, "cannot run %s", request->arguments[0]);
    return errno == ENOENT ? LAUNCH_NOT_FOUND : LAUNCH_NOT_RUNNABLE;
}

size_t launch_check_hooks(hook_status *statuses, size_t capacity)
{
    if (capacity == 0) {
        return 0;
    }
    statuses[0] = (hook_status){.name = "metal", .detail = {NO_HOOKS}};
    return 1;
}

/* No launch ever comes to be, so nothing can call the rest. */
/* clang-format off */
void launch_close(launched_game *launch) { (void)launch; abort(); }
os_process launch_child(const launched_game *launch) { (void)launch; abort(); }
bool launch_next(launched_game *launch, uint32_t timeout_ms, uint32_t *pid, os_end *end)
{ (void)launch; (void)timeout_ms; (void)pid; (void)end; abort(); }
bool launch_has_descendants(launched_game *launch) { (void)launch; abort(); }
bool launch_may_present(launched_game *launch) { (void)launch; abort(); }
os_process launch_likely_game(launched_game *launch) { (void)launch; abort(); }
bool launch_ask_to_end(launched_game *launch) { (void)launch; abort(); }
void launch_kill(launched_game *launch, uint32_t status) { (void)launch; (void)status; abort(); }
bool launch_interrupted(const launched_game *launch) { (void)launch; abort(); }
void launch_inspect(launched_game *launch) { (void)launch; abort(); }
bool launch_explain(const launched_game *launch, problem *why) { (void)launch; (void)why; abort(); }
/* clang-format on */
