/* Notices a game that has stopped presenting for no good reason. */
#include "recorder/hang.h"

#include "channel/privacy.h"

bool hang_look(hang_watch *h, const channel *c, const processes *p, int64_t now_ns)
{
    const int64_t ask_every_ns = 250 * NS_PER_MS;
    int64_t hang_ns = channel_settings(c)->hang_ms * NS_PER_MS;
    uint64_t presents = channel_presents(c);
    uint64_t sign = presents + channel_heartbeats(c);
    int64_t idle_ns = idleness_look(&h->idleness, sign, now_ns);
    if (hang_ns == 0 || idle_ns == 0 || (h->reported && sign == h->reported_sign)) {
        return false;
    }
    followed_window followed;
    os_process process;
    bool excused = !processes_presenter(p, &followed, &process) || followed.minimised ||
                   channel_pause_history(c) == PAUSE_NOW;
    /* Asked all along and not only at the limit: a game that has just been let go gets its whole time again. */
    bool worth_asking = idle_ns >= hang_ns || (idle_ns >= ask_every_ns && now_ns - h->asked_ns >= ask_every_ns);
    if (!excused && worth_asking) {
        h->asked_ns = now_ns;
        excused = os_process_suspended(process) || os_window_minimised(followed.window_kind, followed.window);
    }
    if (excused) {
        h->idleness.idle_ns = 0;
        return false;
    }
    h->reported = idle_ns >= hang_ns;
    h->reported_sign = sign;
    return h->reported;
}
