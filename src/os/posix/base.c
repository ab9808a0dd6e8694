/* Errors, clocks, the environment and run-time libraries on Linux and macOS. */
#include "os/files.h"
#include "os/text.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

const char os_recorder_file_name[] = "crashcam";

int os_last_error(void)
{
    return errno;
}

void os_set_last_error(int error)
{
    errno = error;
}

bool os_fail(os_failure failure)
{
    errno = failure == OS_FAIL_PATH_TOO_LONG ? ENAMETOOLONG : failure == OS_FAIL_NO_MEMORY ? ENOMEM : EOVERFLOW;
    return false;
}

os_error_kind os_error_kind_of(int error)
{
    switch (error) {
    case ENOENT:
        return OS_ERROR_NOT_FOUND;
    case EEXIST:
    case ENOTEMPTY:
        return OS_ERROR_EXISTS;
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
        return OS_ERROR_NO_SPACE;
    case EWOULDBLOCK:
        return OS_ERROR_BUSY;
    default:
        return OS_ERROR_OTHER;
    }
}

void os_error_text(int error, char *out, size_t size)
{
    char buffer[128] = "unknown error";
#ifdef __GLIBC__
    text_copy(out, size, strerror_r(error, buffer, sizeof buffer));
#else
    strerror_r(error, buffer, sizeof buffer);
    text_copy(out, size, buffer);
#endif
}

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec * NS_PER_SECOND + now.tv_nsec;
}

int64_t os_now_ns(void)
{
#ifdef __APPLE__
    return read_clock(CLOCK_UPTIME_RAW);
#else
    return read_clock(CLOCK_MONOTONIC);
#endif
}

int64_t os_wall_ms(void)
{
    return read_clock(CLOCK_REALTIME) / NS_PER_MS;
}

void os_sleep_ms(uint32_t ms)
{
    struct timespec left = {.tv_sec = ms / 1000, .tv_nsec = (long)(ms % 1000) * 1000000};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

bool os_random(void *out, size_t size)
{
    enum { MOST_AT_ONCE = 256 };
    for (size_t done = 0; done < size; done += MOST_AT_ONCE) {
        if (getentropy((char *)out + done, size - done < MOST_AT_ONCE ? size - done : MOST_AT_ONCE) != 0) {
            return false;
        }
    }
    return true;
}

uint32_t os_pid(void)
{
    return (uint32_t)getpid();
}

static _Atomic uint32_t fork_count;

static void count_fork(void)
{
    atomic_fetch_add_explicit(&fork_count, 1, memory_order_relaxed);
}

uint32_t os_fork_count(void)
{
    return atomic_load_explicit(&fork_count, memory_order_relaxed);
}

bool os_watch_this_process(void (*at_exit)(void))
{
    return (pthread_atfork(NULL, NULL, count_fork) == 0 && atexit(at_exit) == 0) || os_fail(OS_FAIL_NO_MEMORY);
}

bool os_get_environment(const char *name, char *out, size_t size)
{
    const char *value = getenv(name);
    return text_copy(out, size, value) && out[0];
}

bool os_module_path(char *out, size_t size)
{
    Dl_info module;
    /* For a program, dladdr gives argv[0], which need not be a path. */
    if (!dladdr(os_recorder_file_name, &module) || !module.dli_fname || !strchr(module.dli_fname, '/')) {
        return os_program_path(out, size);
    }
    return os_absolute_path(module.dli_fname, out, size);
}

bool os_is_program(const char *path)
{
    struct stat facts;
    if (stat(path, &facts) != 0) {
        return false;
    }
    if (!S_ISREG(facts.st_mode)) {
        errno = S_ISDIR(facts.st_mode) ? EISDIR : EACCES;
        return false;
    }
    return access(path, X_OK) == 0;
}

bool os_find_in_path(const char *file_name, char *out, size_t size)
{
    const char *entry = getenv("PATH");
    for (entry = entry ? entry : "/usr/local/bin:/usr/bin:/bin"; *entry;) {
        size_t length = strcspn(entry, ":");
        if (length > 0 && text_format(out, size, "%.*s/%s", (int)length, entry, file_name) && os_is_program(out)) {
            return true;
        }
        entry += length + (entry[length] == ':');
    }
    errno = ENOENT;
    return false;
}

void *os_library_open(const char *name)
{
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

void (*os_library_function(void *library, const char *name))(void)
{
    return (void (*)(void))dlsym(library, name);
}

void os_library_close(void *library)
{
    if (library) {
        dlclose(library);
    }
}
