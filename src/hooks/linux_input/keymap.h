/* What each key of a keyboard is. X11 and Wayland number keys, keysyms and modifiers alike. */
#ifndef CRASHCAM_HOOKS_LINUX_INPUT_KEYMAP_H
#define CRASHCAM_HOOKS_LINUX_INPUT_KEYMAP_H

#include "crashcam_input.h"

enum { KEYMAP_KEYS = 256 };

/* It starts zeroed, when every key is typing. Any thread may read it while another teaches it. */
typedef struct keymap {
    _Atomic uint32_t codes[KEYMAP_KEYS][2]; /* the second is for a keypad whose digits are on */
} keymap;

/* `keysyms` are the key's alone and with Shift, in the first layout and in the second. */
void keymap_learn(keymap *map, uint32_t keycode, const uint32_t keysyms[4]);
/* `held` is a mask of modifiers. */
crashcam_input keymap_input(const keymap *map, uint32_t keycode, uint32_t held, uint32_t state);

#endif
