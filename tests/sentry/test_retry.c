/* When a recorder tries its outbox again. */
#include "os/os.h"
#include "sentry/retry.h"
#include "support/check.h"

static void waits_grow_to_a_limit_and_end_with_a_rate_limit(void)
{
    /* One round after another. A wait of 0 is for ever. */
    static const struct {
        retry_need need;
        int64_t wait_ms;
    } rounds[] = {
        {{false, 0}, 0},
        {{true, 0}, 2000},
        {{true, 0}, 6000},
        {{true, 0}, 18000},
        {{true, 700}, 700},
        {{true, 900000}, 162000},
        {{true, 0}, 486000},
        {{true, 0}, 1458000},
        {{true, 0}, 1800000},
        {{true, 0}, 1800000},
        {{false, 86400000}, 86400000},
        {{true, 0}, 2000},
        {{false, 0}, 0},
        {{true, 0}, 2000},
    };
    retry_schedule schedule = {0};
    int64_t now_ns = 5;
    CHECK(!retry_is_due(schedule, INT64_MAX));
    for (size_t i = 0; i < COUNT_OF(rounds); i++) {
        schedule = retry_after_round(schedule, rounds[i].need, now_ns);
        now_ns += rounds[i].wait_ms * NS_PER_MS;
        bool never = rounds[i].wait_ms == 0;
        CHECK_THAT(!retry_is_due(schedule, never ? INT64_MAX : now_ns - 1), "round %zu", i);
        CHECK_THAT(never || retry_is_due(schedule, now_ns), "round %zu", i);
    }
}

int main(void)
{
    RUN(waits_grow_to_a_limit_and_end_with_a_rate_limit);
    return 0;
}
