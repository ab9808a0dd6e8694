/* Finds out at the start, while the caller can still be told, whether the recorder will be able to write. */
#ifndef CRASHCAM_SUPERVISOR_DIRECTORIES_H
#define CRASHCAM_SUPERVISOR_DIRECTORIES_H

#include "channel/settings.h"
#include "os/text.h"

/* Makes the recording's directory and the snapshot's, and removes the snapshot of an earlier run. */
crashcam_result directories_prepare(const settings *s, problem *why);

#endif
