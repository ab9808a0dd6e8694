/* Turns the events that a game reads from the X server into input. */
#ifndef CRASHCAM_HOOKS_LINUX_INPUT_X11_EVENTS_H
#define CRASHCAM_HOOKS_LINUX_INPUT_X11_EVENTS_H

#include "hooks/input.h"

/* `event` is as libxcb gives it. */
void x11_take_event(const uint8_t *event);

#endif
