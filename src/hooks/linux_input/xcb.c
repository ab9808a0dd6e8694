/* Stands in for the three functions by which events leave libxcb. Xlib reads through them too, so this sees what a
 * game receives through Xlib, XCB or XInput2, however it loaded them, and nothing that it does not. */
#include "hooks/linux_input/real.h"
#include "hooks/linux_input/x11_events.h"
#include "hooks/linux_input/x11_server.h"

#include <errno.h>
#include <stdatomic.h>

typedef void *event_reader(void *connection);

static void *read_event(event_reader *real, void *connection)
{
    static atomic_bool has_started;
    int error = errno;
    if (!has_started && !atomic_exchange(&has_started, true)) {
        hook_input_is_watched(hook_input_channel(false));
        x11_start_asking();
    }
    errno = error;
    void *event = real ? real(connection) : NULL;
    if (event) {
        error = errno;
        x11_take_event(event);
        errno = error;
    }
    return event;
}

#define STAND_IN(name)                                                                                         \
    EXPORTED event_reader name;                                                                                \
    void *name(void *connection)                                                                               \
    {                                                                                                          \
        static real_callers known;                                                                             \
        function real = real_for(&known, __builtin_return_address(0), "libxcb.so.1", #name, (function)(name)); \
        return read_event((event_reader *)real, connection);                                                   \
    }

STAND_IN(xcb_poll_for_event)
STAND_IN(xcb_poll_for_queued_event)
STAND_IN(xcb_wait_for_event)
