/* How a launched game gets our hooks on Windows, and why it might not. */
#ifndef CRASHCAM_LAUNCH_WINDOWS_HOOKS_H
#define CRASHCAM_LAUNCH_WINDOWS_HOOKS_H

#include "launch/launch.h"
#include "os/windows/win32.h"

typedef struct hooks {
    win_path library; /* empty if there is none to load */
    int likelihood;   /* of `suspicion` */
    problem suspicion;
} hooks;

/* Changes this process's environment, which the game inherits. */
bool hooks_prepare(hooks *h, const launch_request *request, problem *why);
/* The game must still be suspended. */
void hooks_enter(hooks *h, const PROCESS_INFORMATION *game);

bool hooks_uses_graphics(HANDLE process);
/* Keeps the likeliest reason so far why no frames come. */
void hooks_inspect(hooks *h, HANDLE process);

#endif
