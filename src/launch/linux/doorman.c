/* Keeps the door of `crashcam run`, at which a game that has lost its way asks for the recording's memory. */
#include "launch/linux/doorman.h"

#include "os/linux/door.h"
#include "os/posix/posix.h"

#include <fcntl.h>
#include <unistd.h>

void doorman_open(doorman *d, const launch_request *request)
{
    /* The game must find us, and not a run around us. */
    os_outer_run outer;
    posix_close(door_inherited(&outer));

    os_outer_run run = {os_this_process(), request->masked};
    struct sockaddr_un address;
    socklen_t size = door_address(&run, &address);
    d->door = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (setsockopt(d->door, SOL_SOCKET, SO_PASSCRED, &(int){1}, sizeof(int)) != 0 ||
        bind(d->door, (struct sockaddr *)&address, size) != 0) {
        doorman_close(d);
        return;
    }
    int connected = door_connect(&run);
    d->games = fcntl(connected, F_DUPFD, DOOR_FIRST_INHERITED);
    posix_close(connected);
}

static door_message answer_to(const door_message *knock, const launch_request *request)
{
    door_message answer = {.descriptor = -1};
    problem why = {"it belongs to another user"};
    bool admitted = knock->sender == getuid();
    if (admitted && knock->text[0] == OS_RUN_FOR_SANDBOX && os_shared_handle(request->memory) < 0) {
        admitted = request->on_sandbox(request->user, &why);
    }
    if (!admitted) {
        text_format(answer.text, sizeof answer.text, "%c%s", DOOR_REFUSAL, why.text);
        return answer;
    }
    answer.descriptor = (int)os_shared_handle(request->memory);
    text_format(answer.text, sizeof answer.text, "%c%s", answer.descriptor < 0 ? DOOR_NAME : DOOR_DESCRIPTOR,
                os_shared_name(request->memory));
    return answer;
}

void doorman_answer(doorman *d, const launch_request *request)
{
    enum { MOST_AT_ONCE = 16 };
    door_message knock;
    for (int count = 0; count < MOST_AT_ONCE && door_receive(d->door, &knock); count++) {
        if (knock.descriptor >= 0) {
            door_message answer = answer_to(&knock, request);
            door_send(knock.descriptor, &answer);
            close(knock.descriptor);
        }
    }
}

void doorman_close(doorman *d)
{
    posix_close(d->door);
    posix_close(d->games);
    *d = DOORMAN_CLOSED;
}
