/* Preloaded into a recorder, it stands in for a long wait:
 *   CLOCK_AHEAD_BY=FILE   the monotonic clock is ahead by a second for each byte of the file */
#include <dlfcn.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *now)
{
    int result = ((__typeof__(&clock_gettime))dlsym(RTLD_NEXT, "clock_gettime"))(clock, now);
    const char *path = getenv("CLOCK_AHEAD_BY");
    struct stat facts;
    if (clock == CLOCK_MONOTONIC && path && stat(path, &facts) == 0) {
        now->tv_sec += facts.st_size;
    }
    return result;
}
