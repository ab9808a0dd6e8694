/* Questions about X11 windows, and whose they are. */
#ifndef CRASHCAM_OUTSIDE_LINUX_X11_WINDOWS_H
#define CRASHCAM_OUTSIDE_LINUX_X11_WINDOWS_H

#include "outside/linux/x11.h"
#include "outside/viewer.h"

typedef struct x11_geometry {
    uint32_t width, height, border, depth;
} x11_geometry;

/* All zero if the window or pixmap is gone. */
x11_geometry x11_geometry_of(const x11 *x, uint32_t drawable);
/* The process that made it, as the server knows from its socket: a window's own word could be anything. 0 if the
 * server does not know. */
uint32_t x11_pid_of(const x11 *x, uint32_t id);
void x11_list_windows(const x11 *x, const kin *k, window_list *list);
bool x11_is_iconic(const x11 *x, uint32_t window);
/* Tells the window and its children that they have been exposed, which changes nothing on the screen. */
void x11_ask_for_redraw(const x11 *x, uint32_t window);

#endif
