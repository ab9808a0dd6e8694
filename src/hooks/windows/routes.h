/* The functions that each part of the hook replaces. */
#ifndef CRASHCAM_HOOKS_WINDOWS_ROUTES_H
#define CRASHCAM_HOOKS_WINDOWS_ROUTES_H

#include "hooks/windows/detour.h"

extern const route children_routes[], dxgi_routes[], fault_routes[], wasapi_routes[], wgl_routes[];

/* Whether the call comes from inside an OpenGL swap. */
bool wgl_is_swapping(const detour_call *call);

/* Installs the fault handlers. False if the recording has no stacks: `fault_routes` must then stay unused. */
bool faults_start(void);
/* False without `--sound`: `wasapi_routes` must then stay unused. */
bool wasapi_start(void);

#endif
