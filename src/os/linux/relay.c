/* Stands between a game and one of our standard streams, so that its output can be read on the way. */
#include "os/linux/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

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

bool relay_open(relay *r, int stream)
{
    *r = (relay){stream, -1, -1};
    if (!isatty(stream) || !open_terminal(r)) {
        int ends[2];
        if (pipe2(ends, O_CLOEXEC) != 0) {
            return false;
        }
        *r = (relay){stream, ends[0], ends[1]};
    }
    return fcntl(r->ours, F_SETFL, O_NONBLOCK) == 0;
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

void relay_pump(relay *r, const os_launch_request *request)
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

void relay_hand_over(relay *r)
{
    if (r->ours < 0 || fork() != 0) {
        return;
    }
    /* Our other streams must be able to close without us. */
    close(STDIN_FILENO);
    close(r->stream == STDOUT_FILENO ? STDERR_FILENO : STDOUT_FILENO);
    fcntl(r->ours, F_SETFL, 0);
    char data[4096];
    for (ssize_t size; (size = read(r->ours, data, sizeof data)) > 0 && pass_on(r->stream, data, (size_t)size);) {
    }
    _exit(0);
}

void relay_close_games_end(relay *r)
{
    if (r->games >= 0) {
        close(r->games);
    }
    r->games = -1;
}

void relay_close(relay *r)
{
    relay_close_games_end(r);
    if (r->ours >= 0) {
        close(r->ours);
    }
    r->ours = -1;
}
