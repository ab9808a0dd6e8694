/* What must be asked of the X server before its events can be understood. A thread asks, on a connection of its
 * own: the game's is locked while we run, and the game must not wait. Until it has answers, every key is typing.
 */
#ifndef CRASHCAM_HOOKS_LINUX_INPUT_X11_SERVER_H
#define CRASHCAM_HOOKS_LINUX_INPUT_X11_SERVER_H

#include "hooks/linux_input/keymap.h"

extern keymap x11_keymap;

void x11_start_asking(void);

/* The opcode of the XInput extension; 0 if it is unknown. */
uint32_t x11_xinput_opcode(void);
/* Whether one client made both. */
bool x11_share_a_client(uint32_t window, uint32_t other);

#endif
