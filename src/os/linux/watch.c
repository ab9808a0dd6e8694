/* Watches a process that is not our child, and learns how it ended. */
#include "os/linux/proc.h"
#include "os/posix/posix.h"
#include "os/text.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

struct os_watch {
    os_process process;
    int pidfd;    /* -1 before Linux 5.3, or if the process had gone */
    bool foreign; /* in another pid namespace: we cannot see it, so it never ends */
    bool ended;
    os_end end;
};

static bool is_pidfd(int descriptor)
{
    char name[48];
    char facts[512];
    text_format(name, sizeof name, "fdinfo/%d", descriptor);
    return proc_read_of(os_pid(), name, facts, sizeof facts) && strstr(facts, "\nPid:");
}

static int open_pidfd(os_process process)
{
    const char *started_by = getenv(INHERITED_PID_VARIABLE);
    if (started_by && strtoul(started_by, NULL, 10) == process.pid && is_pidfd(INHERITED_PIDFD)) {
        return fcntl(INHERITED_PIDFD, F_DUPFD_CLOEXEC, INHERITED_PIDFD);
    }
    int pidfd = proc_open_pidfd(process.pid);
    proc_stat stat;
    if (pidfd >= 0 && process.birth && proc_read_stat(process.pid, &stat) && stat.birth != process.birth) {
        close(pidfd);
        return -1;
    }
    return pidfd;
}

os_watch *os_watch_open(os_process process)
{
    os_watch *watch = malloc(sizeof *watch);
    if (watch) {
        bool foreign = process.realm && proc_realm() && process.realm != proc_realm();
        *watch = (os_watch){.process = process, .foreign = foreign, .pidfd = foreign ? -1 : open_pidfd(process)};
    }
    return watch;
}

void os_watch_close(os_watch *watch)
{
    if (watch && watch->pidfd >= 0) {
        close(watch->pidfd);
    }
    free(watch);
}

/* From Linux 6.15 a pidfd keeps the status of a process that has been reaped. This is struct pidfd_info. */
static int status_after_reaping(int pidfd)
{
    struct kept {
        uint64_t mask, cgroup;
        uint32_t ids[11];
        int32_t wait_status;
    } kept = {.mask = 1u << 3};
    uint64_t wanted = kept.mask;
    return pidfd >= 0 && ioctl(pidfd, _IOWR(0xff, 11, struct kept), &kept) == 0 && kept.mask & wanted
               ? kept.wait_status
               : -1;
}

static int status_before_reaping(os_process process)
{
    proc_stat stat;
    bool zombie = proc_read_stat(process.pid, &stat) && stat.birth == process.birth && stat.ended;
    /* The kernel shows 0 to one who may not ask, and the same test guards this file. */
    char allowed[64];
    return zombie && (stat.wait_status != 0 || proc_read_of(process.pid, "personality", allowed, sizeof allowed))
               ? stat.wait_status
               : -1;
}

bool os_watch_ended(os_watch *watch, os_end *end)
{
    if (!watch->ended && !watch->foreign) {
        struct pollfd readable = {.fd = watch->pidfd, .events = POLLIN};
        watch->ended = watch->pidfd >= 0 ? poll(&readable, 1, 0) > 0 : !os_process_alive(watch->process);
    }
    if (watch->ended && watch->end.kind == OS_END_UNKNOWN) {
        int status = status_before_reaping(watch->process);
        status = status >= 0 ? status : status_after_reaping(watch->pidfd);
        if (status >= 0) {
            watch->end = posix_end_of(status);
        }
    }
    *end = watch->end;
    return watch->ended;
}

void os_watch_wait(os_watch *const *watches, size_t count, uint32_t timeout_ms)
{
    struct pollfd readable[OS_MAX_WATCHES];
    nfds_t used = 0;
    for (size_t i = 0; i < count && used < OS_MAX_WATCHES; i++) {
        if (watches[i] && !watches[i]->ended) {
            readable[used++] = (struct pollfd){.fd = watches[i]->pidfd, .events = POLLIN};
        }
    }
    poll(readable, used, (int)timeout_ms);
}

static bool status_is_set(const char *status, const char *field)
{
    const char *line = strstr(status, field);
    return line && strtol(line + strlen(field), NULL, 10) != 0;
}

/* A frozen control group leaves its processes looking asleep. */
static bool is_frozen(uint32_t pid)
{
    char text[1024];
    char path[1100];
    const char *group = proc_read_of(pid, "cgroup", text, sizeof text) ? strstr(text, "0::/") : NULL;
    if (!group) {
        return false;
    }
    text_format(path, sizeof path, "/sys/fs/cgroup%.*s/cgroup.events", (int)strcspn(group + 3, "\n"), group + 3);
    return proc_read(path, text, sizeof text) && status_is_set(text, "frozen ");
}

bool os_process_suspended(os_process process)
{
    char status[4096];
    proc_stat stat;
    if (!proc_read_stat(process.pid, &stat) || !proc_read_of(process.pid, "status", status, sizeof status)) {
        return false;
    }
    return stat.state == 'T' || stat.state == 't' || status_is_set(status, "\nTracerPid:") ||
           status_is_set(status, "\nCoreDumping:") || is_frozen(process.pid);
}

const char *posix_keep_across_exec(const os_shared *shared)
{
    return os_shared_handle(shared) == INHERITED_MEMORY ? INHERITED_MEMORY_NAME : os_shared_name(shared);
}

void posix_withhold_descriptors(posix_spawn_file_actions_t *actions)
{
    if (getenv(INHERITED_PID_VARIABLE)) {
        posix_spawn_file_actions_addclose(actions, INHERITED_MEMORY);
        posix_spawn_file_actions_addclose(actions, INHERITED_PIDFD);
    }
}
