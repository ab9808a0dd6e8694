/* A child whose output we read, on Linux and macOS. */
#include "os/child.h"
#include "os/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct os_child {
    pid_t pid;
    int output; /* -1 if it is not read, or has come to its end */
};

/* `input` and `output` may be -1. Returns an error number. */
static int spawn(pid_t *pid, const char *const *arguments, int input, int output)
{
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_t actions;
    posix_plain_attributes(&attributes, 0);
    posix_spawn_file_actions_init(&actions);
    if (input >= 0) {
        posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    }
    if (output >= 0) {
        posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    }
    posix_withhold_descriptors(&actions);
    int error = posix_spawnp(pid, arguments[0], &actions, &attributes, (char **)arguments, posix_environment());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

os_child *os_child_start(const char *const *arguments, bool is_read)
{
    int ends[2] = {-1, -1};
    os_child *child = malloc(sizeof *child);
    if (!child || (is_read && pipe(ends) != 0)) {
        free(child);
        return NULL;
    }
    if (is_read) {
        fcntl(ends[0], F_SETFD, FD_CLOEXEC);
        fcntl(ends[1], F_SETFD, FD_CLOEXEC);
        fcntl(ends[0], F_SETFL, O_NONBLOCK);
    }
    child->output = ends[0];
    int error = spawn(&child->pid, arguments, -1, ends[1]);
    posix_close(ends[1]);
    if (error) {
        posix_close(ends[0]);
        free(child);
        errno = error;
        return NULL;
    }
    return child;
}

size_t os_child_read(os_child *child, char *out, size_t size)
{
    ssize_t result = child->output < 0 ? -1 : read(child->output, out, size);
    if (result == 0) {
        close(child->output);
        child->output = -1;
    }
    return result > 0 ? (size_t)result : 0;
}

bool os_child_ended(os_child *child, os_end *end)
{
    int status;
    pid_t reaped = waitpid(child->pid, &status, WNOHANG);
    if (reaped != 0) {
        *end = reaped == child->pid ? posix_end_of(status) : (os_end){OS_END_UNKNOWN, 0};
    }
    return reaped != 0;
}

void os_child_kill(os_child *child)
{
    kill(child->pid, SIGKILL);
}

void os_child_close(os_child *child)
{
    /* Whoever still holds the pipe would die at their next word if it had no reader. */
    char byte;
    os_child_read(child, &byte, 1);
    int nothing = child->output < 0 ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nothing >= 0) {
        pid_t reader;
        fcntl(child->output, F_SETFL, 0);
        spawn(&reader, (const char *[]){"cat", NULL}, child->output, nothing);
    }
    posix_close(nothing);
    posix_close(child->output);
    free(child);
}
