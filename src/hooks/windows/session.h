/* This process's part in the recording of `crashcam run`, shared by its swapchains and GL contexts. */
#ifndef CRASHCAM_HOOKS_WINDOWS_SESSION_H
#define CRASHCAM_HOOKS_WINDOWS_SESSION_H

#include "crashcam.h"
#include "os/windows/win32.h"

/* Joins at the first call. Null if there is no recording. */
crashcam *session_cam(void);

/* Pictures have one caller at a time, and no present waits for another thread's: false means skip this one. */
bool session_take_turn(void);
void session_end_turn(void);

/* One frame can pass through both OpenGL and DXGI, in either order: some drivers present OpenGL through DXGI, and
 * Wine presents DXGI through OpenGL. A window that a swapchain has claimed is captured there alone. */
void session_claim_window(HWND window);
void session_release_window(HWND window);
bool session_window_is_claimed(HWND window);

/* These need user32.dll, which a launcher is not made to load for our sake. */
HWND session_window_of(HDC device_context);
bool session_is_minimised(HWND window);
/* Zero while it is minimised. */
SIZE session_size_of(HWND window);

#endif
