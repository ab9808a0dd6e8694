/* The waits between rounds of the outbox. */
#include "sentry/retry.h"

#include "os/os.h"

enum { FIRST_WAIT_MS = 2000, GROWTH = 3, LONGEST_WAIT_MS = 30 * 60 * 1000 };

retry_schedule retry_after_round(retry_schedule before, retry_need need, int64_t now_ns)
{
    retry_schedule after = {0};
    if (need.failed) {
        int64_t grown_ms = before.last_wait_ms ? before.last_wait_ms * GROWTH : FIRST_WAIT_MS;
        after.last_wait_ms = grown_ms < LONGEST_WAIT_MS ? grown_ms : LONGEST_WAIT_MS;
    }
    bool limit_is_first = need.limit_wait_ms > 0 && (!need.failed || need.limit_wait_ms < after.last_wait_ms);
    int64_t wait_ms = limit_is_first ? need.limit_wait_ms : after.last_wait_ms;
    after.due_ns = wait_ms > 0 ? now_ns + wait_ms * NS_PER_MS : 0;
    return after;
}

bool retry_is_due(retry_schedule schedule, int64_t now_ns)
{
    return schedule.due_ns != 0 && now_ns >= schedule.due_ns;
}
