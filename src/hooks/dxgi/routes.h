/* The functions that each part of the hook replaces. */
#ifndef CRASHCAM_HOOKS_DXGI_ROUTES_H
#define CRASHCAM_HOOKS_DXGI_ROUTES_H

#include "hooks/dxgi/patch.h"

extern const route children_routes[], dxgi_routes[], wgl_routes[];

#endif
