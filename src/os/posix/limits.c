/* Care with a game's streams and resource limits, which are not ours to choose. */
#include "os/posix/posix.h"
#include "os/text.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

void posix_close(int descriptor)
{
    int error = errno;
    if (descriptor >= 0) {
        close(descriptor);
    }
    errno = error;
}

int posix_above_streams(int descriptor)
{
    if (descriptor < 0 || descriptor > STDERR_FILENO) {
        return descriptor;
    }
    int higher = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    posix_close(descriptor);
    return higher;
}

bool posix_file_may_reach(uint64_t size)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY && size > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    return true;
}

void posix_lift_limits(void)
{
    static const int resources[] = {RLIMIT_FSIZE, RLIMIT_AS, RLIMIT_DATA, RLIMIT_NOFILE, RLIMIT_NPROC, RLIMIT_CPU};
    struct rlimit limit;
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        if (getrlimit(resources[i], &limit) == 0) {
            limit.rlim_cur = limit.rlim_max;
            setrlimit(resources[i], &limit);
        }
    }
    /* No further, since an unlimited stack changes where the system puts everything else. */
    if (getrlimit(RLIMIT_STACK, &limit) == 0 && limit.rlim_cur < POSIX_STACK_BYTES) {
        limit.rlim_cur = limit.rlim_max < POSIX_STACK_BYTES ? limit.rlim_max : POSIX_STACK_BYTES;
        setrlimit(RLIMIT_STACK, &limit);
    }
}
