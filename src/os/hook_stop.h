/* One flag for the whole process, which stops its hooks. The game and each hook have their own copy of the
 * library, so the flag cannot be a plain variable. It stays raised until the process ends or execs. */
#ifndef CRASHCAM_OS_HOOK_STOP_H
#define CRASHCAM_OS_HOOK_STOP_H

#include <stdbool.h>

/* Reaches a hook that is loaded already even with no memory or descriptor left. */
void os_hook_stop_raise(void);
/* A hook calls this once, before it first asks. */
void os_hook_stop_watch(void);
bool os_hook_stop_is_raised(void);

#endif
