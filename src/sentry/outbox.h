/* Which reports are still to be sent to Sentry, and sending them. The state lives in each report's folder. */
#ifndef CRASHCAM_SENTRY_OUTBOX_H
#define CRASHCAM_SENTRY_OUTBOX_H

#include "report/report.h"
#include "sentry/retry.h"
#include "store/delivery.h"

typedef struct outbox_status {
    const char *state; /* one static word for `crashcam list`: "local", "held", "queued", "sent", ... */
    char last_error[256];
} outbox_status;

void outbox_status_of(const char *folder, outbox_status *status);

/* Any of the functions may be null. */
typedef struct outbox_listener {
    void *user;
    /* The sender's own conditions, beside the directory's consent. Asked before each request and during it; false
     * leaves the report queued. `released` is as in sentry/permit.h. */
    bool (*may_send)(void *user, const char *folder, bool released);
    /* `level` is a CRASHCAM_LOG_* value. */
    void (*on_message)(void *user, uint32_t level, const char *message);
    /* `what` is "event", "replay" or "feedback". */
    void (*on_progress)(void *user, const char *what, uint64_t sent_bytes, uint64_t total_bytes);
} outbox_listener;

#define OUTBOX_SILENCE_MS 30000
#define OUTBOX_HOLD_MESSAGE                                                                                       \
    "reports are not sent, because a game has put uploads from this directory on hold: `crashcam upload REPORT` " \
    "sends one, and `crashcam upload --lift-hold` ends the hold"

typedef struct outbox_order {
    const char *directory;
    const dsn_parts *target;  /* for reports that were made without a DSN; may be null */
    delivery_choices choices; /* for each report that is sent, in place of its own */
    uint32_t silence_ms;      /* as in http_request */
    bool is_retry;            /* a report that stays queued is no news */
    const outbox_listener *listener;
} outbox_order;

typedef struct outbox_tally {
    uint32_t sent;
    uint32_t failed; /* refused, or still queued */
    uint32_t held;   /* these three were left alone */
    uint32_t barred; /* queued, but a hold or the listener keeps it back */
    uint32_t local;
    uint32_t others; /* sent earlier, or in another sender's hands */
    retry_need retry;
} outbox_tally;

/* These block, and are safe beside other senders, in this process or another. */

/* Sends each queued report that may go to the DSN that it was meant for; with a target, also the reports that
 * were made without a DSN. */
void outbox_send_all(const outbox_order *order, outbox_tally *tally);
/* Sends one report because someone asked for it, even if it is held, kept or was refused. */
void outbox_send_named(const outbox_order *order, const char *folder, outbox_tally *tally);
/* Sends one report if outbox_send_all would. */
void outbox_send_if_due(const outbox_order *order, const char *folder, outbox_tally *tally);

#endif
