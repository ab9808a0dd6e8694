/* Takes one queued report as far as it can go now. */
#ifndef CRASHCAM_SENTRY_SEND_H
#define CRASHCAM_SENTRY_SEND_H

#include "sentry/outbox.h"
#include "store/delivery.h"

/* Sends the waiting parts, and keeps `d` and the state file up to date after each. The caller holds the folder's
 * lock. Adds to `retry` what is left to do. False if the server could not be reached. */
bool send_report(const outbox_order *order, const char *folder, delivery *d, retry_need *retry);

#endif
