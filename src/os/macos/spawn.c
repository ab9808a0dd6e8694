/* Starts a detached process from inside a game.
 *
 * A fork is not safe in a process that uses Apple's frameworks, and a child of the game's own would stay in its
 * wait() and end as its zombie. So a shell starts the program, tells us the pid and leaves; launchd adopts it. */
#include "os/macos/macos.h"
#include "os/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHELL_WORDS = 4, SHELL_PATIENCE_MS = 10000 };

/* Returns an errno value. The words after the script are its parameters, and are never read as commands. */
static int start_shell(const char *const *arguments, const char *last, int answer, pid_t *shell)
{
    char *words[SHELL_WORDS + POSIX_MOST_ARGUMENTS + 2] = {"/bin/sh", "-c", "\"$@\" >/dev/null & echo $!", "sh"};
    char **environment =
        posix_append_argument(arguments, last, words + SHELL_WORDS) ? posix_clean_environment(NULL) : NULL;
    posix_spawn_file_actions_t actions;
    int error = environment ? posix_spawn_file_actions_init(&actions) : errno;
    if (environment && error == 0) {
        posix_spawnattr_t attributes;
        posix_plain_attributes(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_CLOEXEC_DEFAULT);
        /* The pipe first: in a game that has closed its standard streams, it has one of their numbers. */
        posix_spawn_file_actions_adddup2(&actions, answer, STDOUT_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
        error = posix_spawn(shell, words[0], &actions, &attributes, words, environment);
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&actions);
    }
    free(environment);
    return error;
}

/* Never a blocking wait: where SIGCHLD is ignored, POSIX lets that last until every child has ended. */
static void reap(pid_t shell)
{
    for (int waited_ms = 0; waitpid(shell, NULL, WNOHANG) == 0; waited_ms++) {
        if (waited_ms == SHELL_PATIENCE_MS) {
            kill(shell, SIGKILL);
        }
        os_sleep_ms(1);
    }
}

static uint32_t read_pid(int answer)
{
    char text[16] = "";
    fcntl(answer, F_SETFL, O_NONBLOCK);
    return read(answer, text, sizeof text - 1) > 0 ? (uint32_t)strtoul(text, NULL, 10) : 0;
}

bool os_spawn_detached(const char *const *arguments, const os_shared *shared, os_process *started)
{
    int answer[2];
    if (!os_is_program(arguments[0]) || pipe(answer) != 0) {
        return false;
    }
    fcntl(answer[0], F_SETFD, FD_CLOEXEC);
    fcntl(answer[1], F_SETFD, FD_CLOEXEC);
    pid_t shell = 0;
    uint32_t pid = 0;
    int error = start_shell(arguments, shared ? macos_keepers_name(shared) : NULL, answer[1], &shell);
    if (error == 0) {
        reap(shell);
        pid = read_pid(answer[0]);
    }
    close(answer[0]);
    close(answer[1]);
    if (pid && started) {
        *started = macos_identify(pid);
    }
    /* All that the shell can fail at is its fork. */
    errno = error ? error : EAGAIN;
    return pid != 0;
}
