/* The recordings of this process. A crash can come while another thread is in crashcam_stop, so a signal handler
 * must be able to learn that a pointer is still good without following it. */
#include "client/client.h"

#include "channel/members.h"

enum { MOST_RECORDINGS = 64 };

static struct {
    _Atomic(crashcam *) cam;
    _Atomic uint32_t borrowers;
} places[MOST_RECORDINGS];

_Atomic uint32_t *registry_borrow(const crashcam *cam)
{
    for (size_t i = 0; cam && i < MOST_RECORDINGS; i++) {
        if (places[i].cam == cam) {
            places[i].borrowers++;
            if (places[i].cam == cam && cam->sink.pid == os_pid()) {
                return &places[i].borrowers;
            }
            places[i].borrowers--;
        }
    }
    return NULL;
}

void registry_give_back(_Atomic uint32_t *ticket)
{
    (*ticket)--;
}

/* Not every system tells the recorder how a process ended, so we tell it that this is no crash. */
static void at_exit(void)
{
    for (size_t i = 0; i < MOST_RECORDINGS; i++) {
        crashcam *cam = places[i].cam;
        _Atomic uint32_t *ticket = registry_borrow(cam);
        if (ticket) {
            channel_leave(cam->sink.channel, cam->sink.member, MEMBER_EXITING);
            registry_give_back(ticket);
        }
    }
}

bool registry_add(crashcam *cam)
{
    static _Atomic bool watching;
    if (!atomic_exchange(&watching, true) && !os_watch_this_process(at_exit)) {
        watching = false;
        return false;
    }
    for (size_t i = 0; i < MOST_RECORDINGS; i++) {
        crashcam *empty = NULL;
        if (atomic_compare_exchange_strong(&places[i].cam, &empty, cam)) {
            return true;
        }
    }
    return false;
}

void registry_remove(crashcam *cam)
{
    for (size_t i = 0; i < MOST_RECORDINGS; i++) {
        crashcam *expected = cam;
        if (atomic_compare_exchange_strong(&places[i].cam, &expected, NULL)) {
            while (places[i].borrowers > 0) {
                os_sleep_ms(1);
            }
        }
    }
}
