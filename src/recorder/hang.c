/* Notices a game that has stopped presenting for no good reason. */
#include "recorder/hang.h"

#include "channel/privacy.h"
#include "recorder/ping.h"

static uint64_t sign_of_life(const channel *c)
{
    return channel_presents(c) + channel_heartbeats(c);
}

bool hang_look(hang_watch *h, const channel *c, const processes *p, int64_t now_ns)
{
    const int64_t ask_every_ns = 250 * NS_PER_MS;
    int64_t hang_ns = channel_settings(c)->hang_ms * NS_PER_MS;
    uint64_t sign = sign_of_life(c);
    int64_t idle_ns = idleness_look(&h->idleness, sign, now_ns);
    /* A window that is read from outside is followed with no present. It may be still for the best of reasons. */
    if (hang_ns == 0 || idle_ns == 0 || channel_presents(c) == 0 || (h->reported && sign == h->reported_sign)) {
        return false;
    }
    followed_window followed;
    os_process process;
    uint32_t pid;
    bool excused = !processes_presenter(p, &followed, &process) || processes_standing_fault(p, &pid).time_ns ||
                   followed.minimised || channel_is_in_blind_swap(c, process.pid) ||
                   channel_pause_history(c) == PAUSE_NOW;
    /* Asked all along and not only at the limit: a game that has just been let go gets its whole time again. */
    bool worth_asking = idle_ns >= hang_ns || (idle_ns >= ask_every_ns && now_ns - h->asked_ns >= ask_every_ns);
    if (!excused && worth_asking) {
        h->asked_ns = now_ns;
        excused = os_process_suspended(process) || os_window_minimised(followed.window_kind, followed.window);
    }
    /* A tool draws only on demand. Asked well before the limit, so that it has time to answer. */
    if (!excused && (idle_ns >= hang_ns / 2 || idle_ns >= NS_PER_SECOND)) {
        excused = ping_look(&followed, now_ns);
    }
    if (excused) {
        h->idleness.idle_ns = 0;
        return false;
    }
    h->reported = idle_ns >= hang_ns;
    h->reported_sign = sign;
    return h->reported;
}

bool hang_outlasts_fault(const channel *c, const standing_fault *fault, int64_t now_ns)
{
    /* The end brings the exit code, and a handler may yet mend the fault. */
    const int64_t grace_ns = 3 * NS_PER_SECOND;
    int64_t hang_ns = channel_settings(c)->hang_ms * NS_PER_MS;
    return fault->fatal_since_ns ? now_ns - fault->fatal_since_ns > grace_ns
                                 : hang_ns && fault->is_certain && now_ns - fault->time_ns > hang_ns + grace_ns;
}

bool hang_is_ended_by(const hang_watch *h, const channel *c, const channel_ending *ending)
{
    os_end end = ending->end;
    bool was_ended = os_end_is_imposed(end) || (end.kind == OS_END_EXITED && end.code != 0) ||
                     (end.kind == OS_END_UNKNOWN && ending->kind == ENDING_CRASH);
    return was_ended && h->reported && sign_of_life(c) == h->reported_sign;
}
