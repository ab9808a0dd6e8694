/* The door of a `crashcam run`: a datagram socket with the run's name, in the abstract namespace, at which a
 * process asks for the recording's memory. For a sandbox with a network of its own, the game also inherits a
 * socket that is connected to it. A knock is one byte, an os_run_request, with a socket for the answer. */
#ifndef CRASHCAM_OS_LINUX_DOOR_H
#define CRASHCAM_OS_LINUX_DOOR_H

#include "os/outer_run.h"

#include <sys/socket.h>
#include <sys/un.h>

/* The inherited socket is the first of these descriptors that was free. */
enum { DOOR_FIRST_INHERITED = 100, DOOR_LAST_INHERITED = 103 };

/* The first byte of an answer. Text follows it. */
enum { DOOR_NAME = 'n', DOOR_DESCRIPTOR = 'd', DOOR_REFUSAL = 'r' };

typedef struct door_message {
    char text[256];
    int descriptor; /* or -1 */
    uid_t sender;   /* as received, on a socket with SO_PASSCRED; else -1 */
} door_message;

socklen_t door_address(const os_outer_run *run, struct sockaddr_un *address);
/* A new socket that is connected to the run's door, or -1. */
int door_connect(const os_outer_run *run);
/* The inherited socket and its run, or -1. */
int door_inherited(os_outer_run *run);

/* Neither waits. */
bool door_send(int socket, const door_message *message);
bool door_receive(int socket, door_message *message);

#endif
