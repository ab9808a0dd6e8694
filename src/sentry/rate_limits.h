/* Sentry's rate limits: reading them from an answer, and keeping them on disk for every later sender. */
#ifndef CRASHCAM_SENTRY_RATE_LIMITS_H
#define CRASHCAM_SENTRY_RATE_LIMITS_H

#include "sentry/http.h"

#define RATE_LIMIT_LONGEST_MS (INT64_C(24) * 3600 * 1000)

typedef enum rate_category {
    RATE_ERROR,
    RATE_REPLAY,
    RATE_ATTACHMENT,
    RATE_FEEDBACK,
    RATE_CATEGORIES
} rate_category;

typedef struct rate_limits {
    int64_t until_ms[RATE_CATEGORIES]; /* as os_wall_ms */
} rate_limits;

/* Adds the limits that an answer sets. No limit gets shorter. Any input is safe. */
void rate_limits_learn(rate_limits *limits, const http_response *response, int64_t now_ms);
/* Zero if the category may be sent. */
int64_t rate_limits_wait_ms(const rate_limits *limits, rate_category category, int64_t now_ms);

/* Merges `limits` with the DSN's file in `directory`, both ways. If the file cannot be used the limits still
 * hold for this caller. */
void rate_limits_share(rate_limits *limits, const char *directory, const char *dsn_text, int64_t now_ms);

#endif
