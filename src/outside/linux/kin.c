/* The game's processes on Linux. `run` adopts orphans, so each has it for an ancestor. */
#include "outside/kin.h"

#include "os/files.h"
#include "os/linux/proc.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define OFF_SWITCH "CRASHCAM_DISABLE"

/* The time, as /proc gives a process's start. */
uint64_t kin_mark(void)
{
    struct timespec now;
    clock_gettime(CLOCK_BOOTTIME, &now);
    uint64_t hertz = (uint64_t)sysconf(_SC_CLK_TCK);
    return (uint64_t)now.tv_sec * hertz + (uint64_t)now.tv_nsec * hertz / NS_PER_SECOND;
}

static void name_program(uint32_t pid, member_identity *identity)
{
    char link[64];
    char path[OS_PATH_SIZE] = "";
    text_format(link, sizeof link, "/proc/%u/exe", pid);
    const char *name = readlink(link, path, sizeof path - 1) > 0 ? path_base_name(path) : "";
    text_copy_utf8(identity->program, sizeof identity->program, name, strlen(name));
}

/* A launcher may switch recording off for its game alone. Our own value is a word for no. */
static bool is_switched_off(uint32_t pid)
{
    static char variables[256 * 1024];
    size_t length = proc_read_of(pid, "environ", variables, sizeof variables);
    const char *ours = getenv(OFF_SWITCH);
    for (const char *v = variables; v < variables + length; v += strlen(v) + 1) {
        if (text_starts_with(v, OFF_SWITCH "=")) {
            const char *theirs = strchr(v, '=') + 1;
            return theirs[0] && strcmp(theirs, ours ? ours : "0") != 0;
        }
    }
    return false;
}

static bool descends(const kin *k, uint32_t pid)
{
    enum { MOST_GENERATIONS = 64 };
    proc_stat stat;
    /* What is older than the mark was started by the shell that became `run`. */
    for (int i = 0; i < MOST_GENERATIONS && proc_read_stat(pid, &stat) && stat.start_ticks >= k->mark; i++) {
        member_identity named;
        name_program(pid, &named);
        if (strcmp(named.program, os_recorder_file_name) == 0) {
            return false;
        }
        if (stat.parent == k->run.pid) {
            return os_process_alive(k->run);
        }
        pid = stat.parent;
    }
    return false;
}

bool kin_identify(const kin *k, uint32_t pid, member_identity *identity)
{
    if (!descends(k, pid) || is_switched_off(pid)) {
        return false;
    }
    *identity = (member_identity){.process = proc_identify(pid)};
    name_program(pid, identity);
    return true;
}
