/* os/socket.h for Linux and macOS. */
#include "os/socket.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>
#ifdef __linux__
#include <linux/sockios.h>
#endif

void os_socket_make_abortable(int descriptor)
{
    /* Unlike a small send buffer, this does not limit what is in flight, and so costs no speed. */
    int most_unsent_bytes = 32 << 10;
    setsockopt(descriptor, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &most_unsent_bytes, sizeof most_unsent_bytes);
    setsockopt(descriptor, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    /* A child's copy would keep the connection open. */
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
}

bool os_socket_has_unsent(int descriptor)
{
    int bytes = 0;
#ifdef __linux__
    ioctl(descriptor, SIOCOUTQNSD, &bytes);
#else
    getsockopt(descriptor, SOL_SOCKET, SO_NWRITE, &bytes, &(socklen_t){sizeof bytes});
#endif
    return bytes > 0;
}

bool os_socket_close(int descriptor)
{
    return close(descriptor) == 0;
}
