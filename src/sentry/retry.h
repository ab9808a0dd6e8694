/* When a recorder tries its outbox again. */
#ifndef CRASHCAM_SENTRY_RETRY_H
#define CRASHCAM_SENTRY_RETRY_H

#include <stdbool.h>
#include <stdint.h>

/* What a round left queued. */
typedef struct retry_need {
    bool failed;           /* a report met a fault that may pass */
    int64_t limit_wait_ms; /* until the first rate limit ends that keeps a part back; 0 if none does */
} retry_need;

/* Starts zeroed, with nothing due. */
typedef struct retry_schedule {
    int64_t last_wait_ms; /* 0 unless the last round failed */
    int64_t due_ns;       /* 0: never */
} retry_schedule;

retry_schedule retry_after_round(retry_schedule before, retry_need need, int64_t now_ns);
bool retry_is_due(retry_schedule schedule, int64_t now_ns);

#endif
