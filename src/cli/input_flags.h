/* The readers of `crashcam run`'s flags for input. */
#ifndef CRASHCAM_CLI_INPUT_FLAGS_H
#define CRASHCAM_CLI_INPUT_FLAGS_H

#include "cli/flags.h"

bool flag_key_list(const flag *self, const char *text, problem *why); /* key_list */
bool flag_hotkey(const flag *self, const char *text, problem *why);   /* hotkey */

#endif
