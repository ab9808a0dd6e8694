/* The last moment at which a thread of ours can be kept out of libraries that are about to be torn down. */
#ifndef CRASHCAM_OS_EXIT_H
#define CRASHCAM_OS_EXIT_H

#include <stdbool.h>
#include <stdlib.h>

/* Has `exit` call `run` before the destructors of the libraries that are loaded now, while other threads still
 * run. Windows has no such moment and needs none: it ends the other threads first. */
static inline bool os_before_libraries_end(void (*run)(void))
{
#ifdef _WIN32
    (void)run;
    return true;
#else
    return atexit(run) == 0;
#endif
}

#endif
