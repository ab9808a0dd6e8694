/* Whether one report may leave the machine, asked before each request and all through it. */
#ifndef CRASHCAM_SENTRY_PERMIT_H
#define CRASHCAM_SENTRY_PERMIT_H

#include "sentry/outbox.h"
#include "store/delivery.h"

typedef struct permit {
    const outbox_order *order;
    const char *folder;
    uint32_t withdrawals; /* the directory's count when the permit was taken */
    bool released;        /* someone asked for this report, and consent has not been withdrawn since */
} permit;

permit permit_take(const outbox_order *order, const char *folder, const delivery *d);
/* A withdrawal ends a permit for good, even if uploads are allowed again before it is next asked. */
bool permit_holds(const permit *p);

#endif
