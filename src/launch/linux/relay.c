/* Stands between a game and one of our standard streams, so that its output can be read on the way. */
#include "launch/linux/relay.h"

#include "os/linux/proc.h"
#include "os/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

#define STANDBY_NAME "crashcam-relay"

/* A game that would have had a terminal gets one: behind a pipe its C library would hold lines back, and the
 * last ones would die with it. */
static bool open_terminal(relay *r)
{
    char name[64];
    struct termios modes;
    struct winsize size;
    r->ours = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (r->ours < 0 || unlockpt(r->ours) != 0 || ptsname_r(r->ours, name, sizeof name) != 0 ||
        (r->games = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC)) < 0 || tcgetattr(r->games, &modes) != 0) {
        relay_close(r);
        return false;
    }
    modes.c_oflag &= ~(tcflag_t)OPOST;
    tcsetattr(r->games, TCSANOW, &modes);
    if (ioctl(r->stream, TIOCGWINSZ, &size) == 0) {
        ioctl(r->games, TIOCSWINSZ, &size);
    }
    return true;
}

static bool open_pipe(int *reading, int *writing)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return false;
    }
    *reading = ends[0];
    *writing = ends[1];
    return true;
}

static bool pass_on(int stream, const char *data, size_t size)
{
    while (size > 0) {
        ssize_t written = write(stream, data, size);
        if (written > 0) {
            data += written;
            size -= (size_t)written;
        } else if (errno == EAGAIN) {
            poll(&(struct pollfd){.fd = stream, .events = POLLOUT}, 1, -1);
        } else if (errno != EINTR) {
            return errno != EPIPE;
        }
    }
    return true;
}

/* Waits until we let go of the lifeline or die, then relays until the game's end is closed everywhere. Runs in a
 * forked child: only async-signal-safe calls. */
static _Noreturn void stand_by(const relay *r, int lifeline)
{
    enum { GAMES_OUTPUT = STDIN_FILENO, LIFELINE = STDERR_FILENO + 1 };
    /* Whoever reads our other streams must see them end without this process. */
    lifeline = fcntl(lifeline, F_DUPFD, LIFELINE);
    dup2(r->ours, GAMES_OUTPUT);
    dup2(lifeline, LIFELINE);
    close(r->stream == STDOUT_FILENO ? STDERR_FILENO : STDOUT_FILENO);
    proc_close_from(LIFELINE + 1);
    char data[4096];
    if (read(LIFELINE, data, 1) == 0 && fcntl(GAMES_OUTPUT, F_SETFL, 0) == 0) {
        ssize_t size;
        while ((size = read(GAMES_OUTPUT, data, sizeof data)) > 0 && pass_on(r->stream, data, (size_t)size)) {
        }
    }
    _exit(0);
}

/* It is a grandchild, so that we need not reap it. No signal for the group is meant for it. */
static bool start_standby(relay *r)
{
    int lifeline;
    if (!open_pipe(&lifeline, &r->lifeline)) {
        return false;
    }
    pid_t middle = fork();
    if (middle == 0) {
        sigset_t all;
        sigfillset(&all);
        sigprocmask(SIG_SETMASK, &all, NULL);
        prctl(PR_SET_NAME, STANDBY_NAME);
        if (fork() == 0) {
            stand_by(r, lifeline);
        }
        _exit(0);
    }
    if (middle > 0) {
        waitpid(middle, NULL, 0);
    }
    close(lifeline);
    return middle > 0;
}

bool relay_is_standby(uint32_t pid)
{
    char name[32];
    return proc_read_of(pid, "comm", name, sizeof name) && strcmp(name, STANDBY_NAME "\n") == 0;
}

bool relay_streams_are_one(void)
{
    struct stat out;
    struct stat error;
    /* Nobody reads /dev/null, so there the marks may as well tell the two apart. */
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &error) == 0 && out.st_dev == error.st_dev &&
           out.st_ino == error.st_ino && (!S_ISCHR(out.st_mode) || isatty(STDOUT_FILENO));
}

bool relay_open(relay *r, int stream)
{
    *r = RELAY_CLOSED(stream);
    return ((isatty(stream) && open_terminal(r)) || open_pipe(&r->ours, &r->games)) &&
           fcntl(r->ours, F_SETFL, O_NONBLOCK) == 0 && start_standby(r);
}

void relay_pump(relay *r, const launch_request *request)
{
    /* More than a pipe holds, yet bounded, so that a flood cannot keep us from anything else. */
    enum { MOST_AT_ONCE = 256 * 1024 };
    char data[16384];
    for (ssize_t total = 0; r->ours >= 0 && total < MOST_AT_ONCE;) {
        ssize_t size = read(r->ours, data, sizeof data);
        if (size < 0 && (errno == EAGAIN || errno == EINTR)) {
            return;
        }
        if (size > 0) {
            request->on_output(request->user, r->stream, data, (size_t)size);
            total += size;
        }
        /* When our reader has gone, the game finds out as it would have without us. */
        if (size <= 0 || !pass_on(r->stream, data, (size_t)size)) {
            relay_close(r);
        }
    }
}

static void close_if_open(int *descriptor)
{
    posix_close(*descriptor);
    *descriptor = -1;
}

void relay_close_games_end(relay *r)
{
    close_if_open(&r->games);
}

void relay_close(relay *r)
{
    close_if_open(&r->games);
    close_if_open(&r->ours);
    close_if_open(&r->lifeline);
}
