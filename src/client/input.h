/* The one gate through which input leaves the game, whether the game or a hook offers it. */
#ifndef CRASHCAM_CLIENT_INPUT_H
#define CRASHCAM_CLIENT_INPUT_H

#include "channel/input.h"
#include "input/keys.h"

/* Asks for a report if this is a press of the recording's hotkey. */
void client_obey_hotkey(channel *c, const crashcam_input *input);

/* Leaves out all that is private already: which unlisted key it was, a position in a mask, and a pause. With
 * `unseen` it is treated as in a pause. False if the event is not valid. */
bool client_pass_input(channel *c, const key_list *listed, const crashcam_input *input, bool unseen);

#endif
