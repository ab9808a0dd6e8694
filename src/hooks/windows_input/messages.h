/* Sees the messages that a game takes from its queues, and turns them into input. */
#ifndef CRASHCAM_HOOKS_WINDOWS_INPUT_MESSAGES_H
#define CRASHCAM_HOOKS_WINDOWS_INPUT_MESSAGES_H

#include "hooks/windows/patch.h"

/* The functions to replace; an empty list unless `crashcam run` wants input or has a hotkey. */
const route *message_routes(void);

#endif
