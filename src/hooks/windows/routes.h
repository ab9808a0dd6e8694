/* The functions that each part of the hook replaces. */
#ifndef CRASHCAM_HOOKS_WINDOWS_ROUTES_H
#define CRASHCAM_HOOKS_WINDOWS_ROUTES_H

#include "hooks/windows/patch.h"

extern const route children_routes[], dxgi_routes[], wgl_routes[];

#endif
