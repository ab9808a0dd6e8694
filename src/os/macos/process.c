/* Who a process is, from sysctl. */
#include "os/macos/macos.h"

#include "os/files.h"
#include "os/text.h"

#include <limits.h>
#include <mach-o/dyld.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/sysctl.h>

bool macos_read_process(uint32_t pid, macos_facts *facts)
{
    int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_PID, (int)pid};
    struct kinfo_proc info;
    size_t size = sizeof info;
    /* For a pid that is not in use the call succeeds, and gives nothing. */
    if (sysctl(name, COUNT_OF(name), &info, &size, NULL, 0) != 0 || size != sizeof info) {
        return false;
    }
    const struct extern_proc *process = &info.kp_proc;
    /* The start is a date, so it tells boots apart too. */
    *facts = (macos_facts){.birth = (uint64_t)process->p_starttime.tv_sec * 1000000 + process->p_starttime.tv_usec,
                           .ended = process->p_stat == SZOMB,
                           .wait_status = process->p_xstat,
                           .held = process->p_stat == SSTOP || (process->p_flag & P_TRACED)};
    return true;
}

os_process macos_identify(uint32_t pid)
{
    macos_facts facts;
    return (os_process){.pid = pid, .birth = macos_read_process(pid, &facts) ? facts.birth : 0};
}

os_process os_this_process(void)
{
    return macos_identify(os_pid());
}

uint32_t os_image_mark(void)
{
    return 0;
}

bool os_process_alive(os_process process)
{
    macos_facts facts;
    if (process.pid == 0 || process.pid > INT32_MAX) {
        return false;
    }
    if (!macos_read_process(process.pid, &facts)) {
        return kill((pid_t)process.pid, 0) == 0;
    }
    return !facts.ended && (process.birth == 0 || facts.birth == process.birth);
}

bool os_program_path(char *out, size_t size)
{
    char as_started[OS_PATH_SIZE];
    char real[PATH_MAX];
    uint32_t capacity = sizeof as_started;
    if (_NSGetExecutablePath(as_started, &capacity) != 0) {
        return os_fail(OS_FAIL_PATH_TOO_LONG);
    }
    return realpath(as_started, real) && (text_copy(out, size, real) || os_fail(OS_FAIL_PATH_TOO_LONG));
}
