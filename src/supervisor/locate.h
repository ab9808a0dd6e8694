/* Finds the recorder executable. */
#ifndef CRASHCAM_SUPERVISOR_LOCATE_H
#define CRASHCAM_SUPERVISOR_LOCATE_H

#include "os/text.h"

/* Tries `given` (which may be null), CRASHCAM_RECORDER, beside the game, beside the library, then PATH.
 * A path that was given and is wrong is an error, not a reason to look further. */
bool locate_recorder(const char *given, char *out, size_t size, problem *why);

#endif
