/* A temporary folder and a quiet crash, on Linux and macOS. */
#include "selftest/system.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>

const char system_vulkan_library[] = "libvulkan.so.1";

bool system_temporary_folder(char out[OS_PATH_SIZE])
{
    return os_get_environment("TMPDIR", out, OS_PATH_SIZE) || text_copy(out, OS_PATH_SIZE, "/tmp");
}

void system_silence_faults(void)
{
    /* With a limit of 0, Linux would still pipe the core to systemd-coredump or Apport. 1 is its sign not to. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_CORE, &limit) == 0) {
        limit.rlim_cur = limit.rlim_max > 0;
        setrlimit(RLIMIT_CORE, &limit);
    }
}

void system_crash(void)
{
    signal(SIGSEGV, SIG_DFL); /* a driver may have a handler */
    raise(SIGSEGV);
    abort();
}
