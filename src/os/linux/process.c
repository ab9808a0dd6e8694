/* Who a process is, from /proc. */
#include "os/linux/proc.h"

#include "os/files.h"
#include "os/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

size_t proc_read(const char *path, char *out, size_t size)
{
    size_t length = 0;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    while (descriptor >= 0 && length + 1 < size) {
        ssize_t result = read(descriptor, out + length, size - length - 1);
        if (result <= 0) {
            break;
        }
        length += (size_t)result;
    }
    if (descriptor >= 0) {
        close(descriptor);
    }
    out[length] = '\0';
    return length;
}

size_t proc_read_of(uint32_t pid, const char *name, char *out, size_t size)
{
    char path[64];
    text_format(path, sizeof path, "/proc/%u/%s", pid, name);
    return proc_read(path, out, size);
}

/* Start times repeat from boot to boot, and a ring outlives a boot. */
static uint64_t this_boot(void)
{
    static _Atomic uint64_t known;
    if (!known) {
        char id[40];
        proc_read("/proc/sys/kernel/random/boot_id", id, sizeof id);
        known = (strtoull(id, NULL, 16) << 32) | 1;
    }
    return known;
}

bool proc_read_stat(uint32_t pid, proc_stat *out)
{
    enum { STATE = 3, PARENT = 4, THREADS = 20, START_TIME = 22, EXIT_CODE = 52 };
    char text[1280];
    proc_read_of(pid, "stat", text, sizeof text);
    /* The name comes before this, and may hold anything. */
    const char *field = strrchr(text, ')');
    if (!field || !field[1]) {
        return false;
    }
    *out = (proc_stat){.state = field[2], .wait_status = -1};
    field += 2;
    for (int number = STATE + 1; (field = strchr(field, ' ')) != NULL; number++) {
        unsigned long long value = strtoull(++field, NULL, 10);
        if (number == PARENT) {
            out->parent = (uint32_t)value;
        } else if (number == THREADS) {
            out->threads = (uint32_t)value;
        } else if (number == START_TIME) {
            out->start_ticks = value;
            out->birth = this_boot() ^ (value << 1);
        } else if (number == EXIT_CODE) {
            out->wait_status = (int)value;
        }
    }
    /* A main thread that left by pthread_exit shows as a zombie while the others run. */
    out->ended = (out->state == 'Z' || out->state == 'X') && out->threads <= 1;
    return true;
}

uint32_t proc_realm(void)
{
    struct stat namespace;
    return stat("/proc/self/ns/pid", &namespace) == 0 ? (uint32_t) namespace.st_ino : 0;
}

os_process proc_identify(uint32_t pid)
{
    proc_stat stat;
    return (os_process){.pid = pid, .birth = proc_read_stat(pid, &stat) ? stat.birth : 0, .realm = proc_realm()};
}

int proc_open_pidfd(uint32_t pid)
{
    enum { PIDFD_OPEN = 434 }; /* the same on every architecture; older C libraries lack the name */
    return (int)syscall(PIDFD_OPEN, pid, 0);
}

void proc_close_from(int first)
{
    enum { CLOSE_RANGE = 436, MOST_TO_TRY = 65536 };
    struct rlimit limit;
    if (syscall(CLOSE_RANGE, first, ~0u, 0) != 0 && getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        for (rlim_t number = (rlim_t)first; number < limit.rlim_cur && number < MOST_TO_TRY; number++) {
            syscall(SYS_close, number);
        }
    }
}

os_process os_this_process(void)
{
    return proc_identify(os_pid());
}

uint32_t os_image_mark(void)
{
    /* The kernel's random bytes for this exec. Folded, since the C library makes its secrets of them. */
    uint32_t words[4];
    memcpy(words, (const void *)getauxval(AT_RANDOM), sizeof words); /* NOLINT(performance-no-int-to-ptr) */
    return words[0] ^ words[1] ^ words[2] ^ words[3];
}

bool os_process_alive(os_process process)
{
    proc_stat stat;
    if (process.pid == 0 || process.pid > INT32_MAX) {
        return false;
    }
    if (!proc_read_stat(process.pid, &stat)) {
        /* /proc can fail us, as when the game has used up its descriptors. */
        return kill((pid_t)process.pid, 0) == 0;
    }
    return !stat.ended && (process.birth == 0 || stat.birth == process.birth);
}

bool os_program_path(char *out, size_t size)
{
    ssize_t length = readlink("/proc/self/exe", out, size);
    if (length < 0) {
        return false;
    }
    if ((size_t)length >= size) {
        return os_fail(OS_FAIL_PATH_TOO_LONG);
    }
    out[length] = '\0';
    return true;
}
