/* Posts one envelope to Sentry, and says what the answer means for it. */
#ifndef CRASHCAM_SENTRY_POST_H
#define CRASHCAM_SENTRY_POST_H

#include "sentry/body.h"
#include "sentry/permit.h"
#include "sentry/rate_limits.h"
#include "store/dsn.h"

typedef enum post_result {
    POST_ACCEPTED,
    POST_REFUSED,     /* for good */
    POST_UNREACHABLE, /* Sentry gave no verdict, so it may be tried again */
    POST_UNREADABLE,  /* one of its files, so Sentry never got all of it */
    POST_STOPPED      /* its permit has ended */
} post_result;

typedef struct post {
    const dsn_parts *target;
    const body *envelope;
    const char *what; /* "event", "replay" or "feedback" */
    const permit *permit;
} post;

/* Adds the limits that the answer sets to `limits`. `why` is set unless the envelope was accepted. */
post_result post_envelope(const post *p, rate_limits *limits, problem *why);

#endif
