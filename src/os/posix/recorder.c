/* The part of watch.h that Linux and macOS share: naming ends, opening documents, and the recorder's own care. */
#include "os/child.h"
#include "os/posix/posix.h"
#include "os/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

const bool os_fault_is_exit_code = false;

os_end posix_end_of(int wait_status)
{
    if (!WIFSIGNALED(wait_status)) {
        return (os_end){OS_END_EXITED, (uint32_t)WEXITSTATUS(wait_status)};
    }
    int number = WTERMSIG(wait_status);
    bool asked = number == SIGINT || number == SIGTERM || number == SIGHUP;
    return (os_end){asked ? OS_END_INTERRUPTED : OS_END_FAULT, (uint32_t)number};
}

void os_fault_name(uint32_t code, char *out, size_t size)
{
    /* clang-format off */
#define NAMED(number) {number, #number}
    /* clang-format on */
    static const struct {
        uint32_t number;
        const char *name;
    } signals[] = {NAMED(SIGSEGV), NAMED(SIGABRT), NAMED(SIGBUS),  NAMED(SIGFPE),  NAMED(SIGILL),  NAMED(SIGTRAP),
                   NAMED(SIGKILL), NAMED(SIGSYS),  NAMED(SIGINT),  NAMED(SIGTERM), NAMED(SIGHUP),  NAMED(SIGQUIT),
                   NAMED(SIGPIPE), NAMED(SIGALRM), NAMED(SIGUSR1), NAMED(SIGUSR2), NAMED(SIGXCPU), NAMED(SIGXFSZ)};
    text_format(out, size, "signal %u", code);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        if (signals[i].number == code) {
            text_copy(out, size, signals[i].name);
        }
    }
}

int os_end_status(os_end end)
{
    return end.kind == OS_END_UNKNOWN ? 1 : (int)end.code + (end.kind == OS_END_EXITED ? 0 : 128);
}

bool os_end_is_imposed(os_end end)
{
    return end.kind == OS_END_INTERRUPTED ||
           (end.kind == OS_END_FAULT && (end.code == SIGKILL || end.code == SIGQUIT || end.code == SIGPIPE));
}

static void lift_limits(void)
{
    posix_lift_limits();
#ifdef __GLIBC__
    /* It would size each thread's stack by the limit, and reserve 64 MiB of addresses for each thread's heap. */
    struct rlimit limit;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, POSIX_STACK_BYTES);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY) {
        mallopt(M_ARENA_MAX, 1);
    }
#endif
}

void os_become_background(void)
{
    lift_limits();
    /* Below the game, but not so far that a game which fills every core starves the clip. */
    enum { NICENESS = 5 };
    if (getpriority(PRIO_PROCESS, 0) < NICENESS) {
        setpriority(PRIO_PROCESS, 0, NICENESS);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    /* A rebirth from a fault handler inherits that handler's mask. */
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
}

static void (*fault_handler)(void);

static void on_fault(int number)
{
    fault_handler();
    raise(number);
}

void os_on_fault(void (*handler)(void))
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    fault_handler = handler;
    struct sigaction action = {.sa_handler = on_fault, .sa_flags = SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        sigaction(faults[i], &action, NULL);
    }
}

static char rebirth_program[OS_PATH_SIZE];
static char rebirth_memory[OS_SHARED_NAME_SIZE];

bool os_prepare_rebirth(const os_shared *shared)
{
    text_copy(rebirth_memory, sizeof rebirth_memory, posix_keep_across_exec(shared));
    return os_program_path(rebirth_program, sizeof rebirth_program);
}

void os_rebirth(void)
{
    char *arguments[] = {rebirth_program, "record", rebirth_memory, NULL};
    execve(rebirth_program, arguments, posix_environment());
}

void os_describe(char *name, size_t name_size, char *version, size_t version_size)
{
    struct utsname system = {0};
    uname(&system);
    text_copy(name, name_size, system.sysname);
    text_copy(version, version_size, system.release);
}

bool os_open_document(const char *path)
{
#ifdef __APPLE__
    const char *arguments[] = {"open", path, NULL};
#else
    const char *arguments[] = {"xdg-open", path, NULL};
#endif
    /* Some openers stay for as long as the browser does. */
    os_end end;
    if (!os_run(arguments, 3000, &end)) {
        return false;
    }
    errno = ENOTSUP;
    return end.kind == OS_END_UNKNOWN || os_end_status(end) == 0;
}

bool os_stderr_is_terminal(void)
{
    return isatty(STDERR_FILENO);
}

void os_prepare_main(int *count, char ***arguments)
{
    (void)count;
    (void)arguments;
    /* Open the wrong way round, so that each use fails as it would have. */
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", (stream == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
        }
    }
}
