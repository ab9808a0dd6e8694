/* Checks from inside that a recording, and a restart of its recorder, leave a process as it was. */
#include "crashcam.h"
#include "support/check.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t child_signals;

static void count_child_signal(int number)
{
    (void)number;
    child_signals++;
}

static int count_descriptors(bool inheritable_only)
{
    int count = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++) {
        int flags = fcntl(descriptor, F_GETFD);
        count += flags >= 0 && !(inheritable_only && flags & FD_CLOEXEC);
    }
    return count;
}

static uint32_t await_recorder(crashcam *cam, uint32_t other_than)
{
    crashcam_stats stats = {.struct_size = sizeof stats};
    for (int waited_ms = 0; stats.state != CRASHCAM_STATE_RECORDING || stats.recorder_pid == other_than;
         waited_ms += 5) {
        CHECK(waited_ms < 30000 && crashcam_get_stats(cam, &stats) == CRASHCAM_OK);
        os_sleep_ms(5);
    }
    return stats.recorder_pid;
}

int main(int count, char **arguments)
{
    CHECK(count == 2);
    signal(SIGCHLD, count_child_signal);
    struct sigaction before[NSIG] = {0};
    for (int number = 1; number < NSIG; number++) {
        sigaction(number, NULL, &before[number]);
    }
    int ends[2];
    CHECK(pipe(ends) == 0);
    int all = count_descriptors(false);
    int inheritable = count_descriptors(true);

    crashcam *cam;
    CHECK(crashcam_start(&(crashcam_options){.struct_size = sizeof(crashcam_options), .directory = arguments[1]},
                         &cam) == CRASHCAM_OK);
    uint32_t first = await_recorder(cam, 0);
    CHECK(getsid((pid_t)first) != getsid(0));
    CHECK(kill((pid_t)first, SIGKILL) == 0);
    await_recorder(cam, first);

    CHECK(count_descriptors(true) == inheritable);
    CHECK(waitpid(-1, NULL, WNOHANG | __WALL) == -1 && errno == ECHILD);
    close(ends[1]);
    CHECK_THAT(poll(&(struct pollfd){.fd = ends[0]}, 1, 0) == 1, "the recorder holds the game's pipe open");
    sigset_t blocked;
    CHECK(sigprocmask(SIG_BLOCK, NULL, &blocked) == 0 && sigisemptyset(&blocked));
    for (int number = 1; number < NSIG; number++) {
        struct sigaction now = {0};
        sigaction(number, NULL, &now);
        CHECK_THAT(now.sa_handler == before[number].sa_handler, "signal %d", number);
    }

    crashcam_stop(cam);
    CHECK(count_descriptors(false) == all - 1);
    CHECK(child_signals == 0);
    return 0;
}
