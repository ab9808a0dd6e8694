/* What must be asked of the X server before its events can be understood. A thread asks, on a connection of its
 * own: the game's is locked while we run, and the game must not wait. Until it has answers, every key is typing.
 */
#ifndef CRASHCAM_HOOKS_X11_KEYBOARD_H
#define CRASHCAM_HOOKS_X11_KEYBOARD_H

#include <stdbool.h>
#include <stdint.h>

enum { X11_SHIFT = 1, X11_CONTROL = 4, X11_ALT = 8, X11_NUM_LOCK = 16, X11_SUPER = 64 };

void keyboard_start(void);

/* As the `code` of a crashcam_input. */
uint32_t keyboard_code(uint32_t keycode, uint32_t x11_modifiers);
/* The opcode of the XInput extension; 0 if it is unknown. */
uint32_t keyboard_xinput_opcode(void);
/* Whether one client made both. */
bool keyboard_share_a_client(uint32_t window, uint32_t other);

#endif
