/* Which reports are still to be sent to Sentry, and sending them. The state lives in each report's folder. */
#ifndef CRASHCAM_SENTRY_OUTBOX_H
#define CRASHCAM_SENTRY_OUTBOX_H

#include "report/report.h"
#include "store/dsn.h"

typedef struct outbox_status {
    const char *state; /* one static word for `crashcam list`: "local", "held", "queued", "sent", ... */
    char last_error[256];
} outbox_status;

void outbox_status_of(const char *folder, outbox_status *status);

/* Any of the functions may be null. */
typedef struct outbox_listener {
    void *user;
    /* Asked before each request and during it; false ends the sending and leaves the report queued. */
    bool (*may_send)(void *user);
    /* `level` is a CRASHCAM_LOG_* value. */
    void (*on_message)(void *user, uint32_t level, const char *message);
    /* `what` is "event" or "replay". */
    void (*on_progress)(void *user, const char *what, uint64_t sent_bytes, uint64_t total_bytes);
} outbox_listener;

bool outbox_may_send(const outbox_listener *listener);

/* Sends each queued report of the directory to the DSN that it was meant for. Blocks. Safe beside other
 * senders, in this process or another. */
void outbox_send_queued(const char *directory, const outbox_listener *listener);

#define OUTBOX_SILENCE_MS 30000

typedef struct outbox_order {
    const char *directory;
    const dsn_parts *target; /* for reports that were made without a DSN; may be null */
    uint32_t silence_ms;     /* as in http_request */
    const outbox_listener *listener;
} outbox_order;

typedef struct outbox_tally {
    uint32_t sent;
    uint32_t failed; /* refused, or still queued */
    uint32_t held;   /* these two were left alone */
    uint32_t local;
    uint32_t others; /* sent earlier, or in another sender's hands */
} outbox_tally;

/* As outbox_send_queued; with a target, also the reports that were made without a DSN. */
void outbox_send_all(const outbox_order *order, outbox_tally *tally);
/* Sends one report because someone asked for it, even if it is held, kept or was refused. */
void outbox_send_named(const outbox_order *order, const char *folder, outbox_tally *tally);

#endif
