/* Another name for a folder whose own cannot be written in a list such as LD_PRELOAD, which has no escapes. */
#ifndef CRASHCAM_LAUNCH_LINUX_PLAIN_PATH_H
#define CRASHCAM_LAUNCH_LINUX_PLAIN_PATH_H

#include "os/os.h"

/* Replaces `folder` if it holds one of the separators. The new name may need `descriptor`, which starts as -1, to
 * stay open. */
void plain_path(char folder[OS_PATH_SIZE], const char *separators, int *descriptor);

#endif
