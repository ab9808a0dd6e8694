/* Sees the events that libwayland-client gives to a game's listeners for its keyboard and its pointer. */
#ifndef CRASHCAM_HOOKS_LINUX_INPUT_WAYLAND_H
#define CRASHCAM_HOOKS_LINUX_INPUT_WAYLAND_H

#include "hooks/linux_input/real.h"

#include <stdint.h>

#define WAYLAND_ADD_LISTENER "wl_proxy_add_listener"

/* What to give a caller that has looked that function up, and would have got `real`. */
function wayland_route(function real);

/* ---- wayland_events.c ---- */

/* As union wl_argument. */
typedef union wayland_argument {
    int32_t i;
    uint32_t u;
    void *pointer;
} wayland_argument;

void wayland_take_keyboard_event(uint32_t opcode, const wayland_argument *arguments);
void wayland_take_pointer_event(const void *pointer, uint32_t opcode, const wayland_argument *arguments);

#endif
