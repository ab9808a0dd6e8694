/* Starts a detached process from inside a game, unnoticed.
 *
 * A fork would copy the game's page tables and run its fork handlers, and any child of its own would send it a
 * SIGCHLD and show up in its wait(). So a middle process, which shares our memory and has no exit signal, spawns
 * the program and leaves at once; init adopts the program. */
#include "os/linux/proc.h"
#include "os/posix/posix.h"
#include "os/text.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MIDDLE_STACK_BYTES = 256 * 1024, FIRST_UNINHERITED = INHERITED_PIDFD + 1 };

/* glibc's own name for clone. ThreadSanitizer takes the usual one for a fork, and would upset the game's state. */
extern int __clone(int (*run)(void *), void *stack, int flags, void *argument, ...) __attribute__((weak));

typedef struct spawn_request {
    char *arguments[POSIX_MOST_ARGUMENTS + 2];
    char **environment;
    posix_spawnattr_t attributes;
    int memory; /* or -1 */
    uint32_t starter;
    pid_t started;
    int error;
    char *stack; /* the middle process's */
} spawn_request;

/* Descriptors are handled by raw system calls: the middle process has a table of its own, which a wrapper that
 * tracks the game's descriptors must not hear of. */
static long raw_copy_from(long descriptor, int lowest)
{
    return descriptor < 0 ? -1 : syscall(SYS_fcntl, descriptor, F_DUPFD, lowest);
}

static void raw_place(long descriptor, int number)
{
    if (descriptor < 0) {
        syscall(SYS_close, number);
    } else if (descriptor != number) {
        syscall(SYS_dup3, descriptor, number, 0);
    }
}

__attribute__((no_sanitize("address", "thread"))) static int run_middle(void *argument)
{
    spawn_request *e = argument;
    /* These limits are the middle process's own. Under the game's, the recorder's libraries might not load. */
    posix_lift_limits();
    /* First make room, in case the game has used up its descriptors. */
    raw_place(e->memory, INHERITED_MEMORY);
    if (e->memory >= 0) {
        syscall(SYS_fcntl, INHERITED_MEMORY, F_SETFD, 0);
    }
    proc_close_from(INHERITED_PIDFD);
    long nothing = raw_copy_from(syscall(SYS_openat, AT_FDCWD, "/dev/null", O_RDWR), FIRST_UNINHERITED);
    long pidfd = raw_copy_from(proc_open_pidfd(e->starter), FIRST_UNINHERITED);
    for (int number = 0; number <= (e->memory < 0 ? INHERITED_MEMORY : STDERR_FILENO); number++) {
        raw_place(nothing, number);
    }
    raw_place(pidfd < 0 ? nothing : pidfd, INHERITED_PIDFD);
    proc_close_from(FIRST_UNINHERITED);
    e->error = posix_spawn(&e->started, e->arguments[0], NULL, &e->attributes, e->arguments, e->environment);
    return 0;
}

static void send_middle(spawn_request *e)
{
    /* A handler of the game's must not run in the middle process, on our stack and the game's memory. */
    sigset_t all;
    sigset_t callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    pid_t middle =
        (__clone ? __clone : clone)(run_middle, e->stack + MIDDLE_STACK_BYTES, CLONE_VM | CLONE_VFORK, e);
    if (middle < 0) {
        e->error = errno;
    } else {
        waitpid(middle, NULL, __WALL);
    }
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
}

static void spawn(spawn_request *e, const os_shared *shared)
{
    char started_by[48];
    text_format(started_by, sizeof started_by, INHERITED_PID_VARIABLE "=%u", e->starter);
    /* A recorder is started again from a thread of ours, where the game's setenv could pull `environ` away. */
    char **only_now = NULL;
    char ***kept = shared ? shared_environment(shared) : &only_now;
    e->environment = *kept = *kept ? *kept : posix_clean_environment(started_by);
    e->stack = malloc(MIDDLE_STACK_BYTES);
    if (e->environment && e->stack) {
        posix_plain_attributes(&e->attributes, POSIX_SPAWN_SETSID);
        send_middle(e);
        posix_spawnattr_destroy(&e->attributes);
    } else {
        e->error = ENOMEM;
    }
    free(e->stack);
    free(only_now);
}

bool os_spawn_detached(const char *const *arguments, const os_shared *shared, os_process *started)
{
    /* Valgrind and QEMU make a fork of the middle process, which could then not answer through ordinary memory. */
    spawn_request *e = mmap(NULL, sizeof *e, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (e == MAP_FAILED) {
        return false;
    }
    *e = (spawn_request){
        .memory = shared ? (int)os_shared_handle(shared) : -1, .starter = os_pid(), .error = ECHILD};
    const char *name = !shared ? NULL : e->memory >= 0 ? INHERITED_MEMORY_NAME : os_shared_name(shared);
    if (posix_append_argument(arguments, name, e->arguments)) {
        spawn(e, shared);
    } else {
        e->error = errno;
    }
    int error = e->error;
    if (error == 0 && started) {
        *started = proc_identify((uint32_t)e->started);
    }
    munmap(e, sizeof *e);
    errno = error;
    return error == 0;
}
