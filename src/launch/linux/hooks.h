/* How a launched game gets our hooks, and why it might not. */
#ifndef CRASHCAM_LAUNCH_LINUX_HOOKS_H
#define CRASHCAM_LAUNCH_LINUX_HOOKS_H

#include "launch/launch.h"
#include "os/outer_run.h"

typedef struct hooks {
    char *changes[9]; /* to the game's environment; ends with null */
    int descriptor;   /* keeps open a hook whose path LD_PRELOAD cannot spell, or -1 */
    int likelihood;   /* of `suspicion` */
    problem suspicion;
    char run[OS_RUN_NAME_SIZE];
} hooks;

bool hooks_prepare(hooks *h, const launch_request *request, problem *why);
void hooks_free(hooks *h);

bool hooks_uses_graphics(uint32_t pid);
/* Keeps the likeliest reason so far why no frames come. */
void hooks_inspect(hooks *h, uint32_t pid);

#endif
