/* What the two Direct3D painters share: the adapter, and the wording of a failure. */
#ifndef CRASHCAM_SELFTEST_WINDOWS_ADAPTER_H
#define CRASHCAM_SELFTEST_WINDOWS_ADAPTER_H

#include "capture/d3d/com.h"
#include "selftest/painter.h"

#include <dxgi.h>

/* The adapter that Windows gives a game by default, which with no GPU is WARP. Null if there is none. */
IDXGIAdapter1 *adapter_open(painter_gpu *gpu, problem *why);

/* A function of one of the system's libraries, or null. */
void (*adapter_function(const char *library, const char *name, problem *why))(void);

bool adapter_accepts(HRESULT result, const char *call, problem *why);

#endif
