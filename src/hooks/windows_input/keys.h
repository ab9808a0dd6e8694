/* Virtual keys, in our codes. */
#ifndef CRASHCAM_HOOKS_WINDOWS_INPUT_KEYS_H
#define CRASHCAM_HOOKS_WINDOWS_INPUT_KEYS_H

#include <stdint.h>

/* `character` is what MAPVK_VK_TO_CHAR makes of the key. */
uint32_t code_of_virtual_key(uint32_t key, uint32_t character);

#endif
