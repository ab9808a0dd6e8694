/* Reads --input-keys and --hotkey. */
#include "cli/input_flags.h"

#include "input/keys.h"

bool flag_key_list(const flag *self, const char *text, problem *why)
{
    return key_list_read(text, self->target) ||
           problem_set(why, "is not a row of ASCII letters, digits and signs, such as WASDE123");
}

bool flag_hotkey(const flag *self, const char *text, problem *why)
{
    return hotkey_read(text, self->target) ||
           problem_set(why, "is not a key such as F9, Pause or S, after any of Ctrl+, Shift+, Alt+ and Super+");
}
