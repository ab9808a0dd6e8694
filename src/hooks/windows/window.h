/* The game's windows, as its swapchains and GL contexts share them. */
#ifndef CRASHCAM_HOOKS_WINDOWS_WINDOW_H
#define CRASHCAM_HOOKS_WINDOWS_WINDOW_H

#include "hooks/join.h"
#include "hooks/windows/detour.h"

/* Joins at the first call, and readies the calls below. Null if there is no recording. */
crashcam *window_recording(void);

/* Whether a present through `entry` comes to us before any overlay, whose drawing must stay out of the clip. If
 * not, this one counts as a heartbeat, and the next will. */
bool window_is_untouched(function entry, function replacement, const char *name);

/* Wine presents DXGI through OpenGL, so one frame can pass through both. A window that a swapchain has claimed is
 * captured there alone. */
void window_claim(HWND window);
void window_release(HWND window);
bool window_is_claimed(HWND window);

/* These need user32.dll, which a launcher is not made to load for our sake. */
HWND window_of(HDC device_context);
bool window_is_minimised(HWND window);
/* Zero while it is minimised. */
SIZE window_size_of(HWND window);

#endif
