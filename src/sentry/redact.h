/* Keeps the paths of the player's machine out of what we upload. */
#ifndef CRASHCAM_SENTRY_REDACT_H
#define CRASHCAM_SENTRY_REDACT_H

#include "os/text.h"

/* One of our own messages, of any version and system. Any input is safe. With no slash or backslash it holds no
 * path, and is kept. Any other is built anew from the words in it that are known to be ours or the system's. */
problem redact_message(const char *message);
/* The last name of a path, whichever system wrote it. */
const char *redact_path(const char *path);

#endif
