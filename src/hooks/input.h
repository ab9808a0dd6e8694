/* What the hooks that see input share. A process does not join the recording for this. */
#ifndef CRASHCAM_HOOKS_INPUT_H
#define CRASHCAM_HOOKS_INPUT_H

#include "channel/presents.h"
#include "client/input.h"

/* The channel, if `crashcam run` wants input or has a hotkey; else null. `is_played`: the player has just pressed
 * something in this process. */
channel *hook_input_channel(bool is_played);
/* Tells the recorder that this process takes its events where we see them. Accepts null. */
void hook_input_is_watched(channel *c);

typedef struct input_origin {
    /* Whether the window that the event is for goes with the followed one, though another process captures it. */
    bool is_of_followed_window;
    bool has_focus;
} input_origin;

/* An event that this process has received. */
void hook_offer_input(channel *c, const crashcam_input *input, input_origin origin);

#endif
