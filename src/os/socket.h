/* A TCP socket that another library has opened, for a sender that must be able to stop at once. Not on Windows,
 * where WinHTTP keeps its sockets to itself. */
#ifndef CRASHCAM_OS_SOCKET_H
#define CRASHCAM_OS_SOCKET_H

#include <stdbool.h>

/* From now on the kernel queues little for it, and drops that when it is closed or its process dies. */
void os_socket_make_abortable(int descriptor);
/* Whether the kernel still holds bytes that were written to it. */
bool os_socket_has_unsent(int descriptor);
bool os_socket_close(int descriptor);

#endif
