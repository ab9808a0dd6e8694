/* The address of a run's door, and messages through it. */
#include "os/linux/door.h"

#include "os/posix/posix.h"

#include <string.h>

socklen_t door_address(const os_outer_run *run, struct sockaddr_un *address)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    os_run_name(run, address->sun_path + 1);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + strlen(address->sun_path + 1));
}

int door_connect(const os_outer_run *run)
{
    struct sockaddr_un address;
    socklen_t size = door_address(run, &address);
    int door = posix_above_streams(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    if (door >= 0 && connect(door, (struct sockaddr *)&address, size) != 0) {
        posix_close(door);
        return -1;
    }
    return door;
}

int door_inherited(os_outer_run *run)
{
    for (int door = DOOR_FIRST_INHERITED; door <= DOOR_LAST_INHERITED; door++) {
        struct sockaddr_un address = {0};
        socklen_t size = sizeof address - 1;
        if (getpeername(door, (struct sockaddr *)&address, &size) == 0 && address.sun_family == AF_UNIX &&
            address.sun_path[0] == '\0' && os_run_from_name(address.sun_path + 1, run)) {
            return door;
        }
    }
    return -1;
}

typedef union enclosures {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(struct ucred)) + CMSG_SPACE(sizeof(int))];
} enclosures;

bool door_send(int socket, const door_message *message)
{
    enclosures enclosed;
    memset(&enclosed, 0, sizeof enclosed);
    struct iovec text = {(char *)message->text, strlen(message->text + 1) + 1};
    struct msghdr whole = {.msg_iov = &text, .msg_iovlen = 1};
    if (message->descriptor >= 0) {
        enclosed.header.cmsg_len = CMSG_LEN(sizeof(int));
        enclosed.header.cmsg_level = SOL_SOCKET;
        enclosed.header.cmsg_type = SCM_RIGHTS;
        memcpy(enclosed.bytes + CMSG_LEN(0), &message->descriptor, sizeof(int));
        whole.msg_control = &enclosed;
        whole.msg_controllen = CMSG_SPACE(sizeof(int));
    }
    return sendmsg(socket, &whole, MSG_DONTWAIT | MSG_NOSIGNAL) > 0;
}

/* Keeps the first. A stranger may have sent more. */
static void take_descriptors(struct cmsghdr *part, door_message *message)
{
    for (size_t i = 0; CMSG_LEN((i + 1) * sizeof(int)) <= part->cmsg_len; i++) {
        int descriptor;
        memcpy(&descriptor, CMSG_DATA(part) + i * sizeof(int), sizeof(int));
        if (message->descriptor < 0) {
            message->descriptor = descriptor;
        } else {
            posix_close(descriptor);
        }
    }
}

bool door_receive(int socket, door_message *message)
{
    enclosures enclosed;
    *message = (door_message){.descriptor = -1, .sender = (uid_t)-1};
    struct iovec text = {message->text, sizeof message->text - 1};
    struct msghdr whole = {
        .msg_iov = &text, .msg_iovlen = 1, .msg_control = &enclosed, .msg_controllen = sizeof enclosed};
    if (recvmsg(socket, &whole, MSG_DONTWAIT | MSG_CMSG_CLOEXEC) < 0) {
        return false;
    }
    for (struct cmsghdr *part = CMSG_FIRSTHDR(&whole); part; part = CMSG_NXTHDR(&whole, part)) {
        if (part->cmsg_type == SCM_RIGHTS) {
            take_descriptors(part, message);
        } else if (part->cmsg_type == SCM_CREDENTIALS) {
            struct ucred sender;
            memcpy(&sender, CMSG_DATA(part), sizeof sender);
            message->sender = sender.uid;
        }
    }
    return true;
}
