/* Tells our own snapshot from anyone else's file, which a mistyped path must never cost. Both sides use it. */
#ifndef CRASHCAM_STORE_SNAPSHOT_H
#define CRASHCAM_STORE_SNAPSHOT_H

#include "os/text.h"

/* True if the path holds nothing, an empty file, or a clip that any version of crashcam wrote. */
bool snapshot_is_replaceable(const char *path, problem *why);
/* Removes only such a file. True if nothing is there afterwards. */
bool snapshot_remove(const char *path, problem *why);

#endif
