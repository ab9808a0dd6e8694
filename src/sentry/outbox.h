/* Which reports are still to be sent to Sentry, and sending them. The state lives in each report's folder. */
#ifndef CRASHCAM_SENTRY_OUTBOX_H
#define CRASHCAM_SENTRY_OUTBOX_H

#include "report/report.h"

/* Called with a report's folder before it is renamed into place, so that report and state appear together.
 * Does nothing without a DSN, or for a report that is kept and not sent. */
bool outbox_enter(const char *folder, const recording *rec, const report_request *request, problem *why);

typedef struct outbox_status {
    const char *state; /* one static word for `crashcam list`: "local", "held", "queued", "sent", ... */
    bool unsent;       /* retention spares it */
    char last_error[256];
} outbox_status;

void outbox_status_of(const char *folder, outbox_status *status);

typedef struct outbox_listener {
    void *user;
    /* Asked before each request and during it; false ends the sending and leaves the report queued. */
    bool (*may_send)(void *user);
    /* `level` is a CRASHCAM_LOG_* value. */
    void (*on_message)(void *user, uint32_t level, const char *message);
} outbox_listener;

/* Sends each queued report of the directory to the DSN that it was meant for. Blocks. Safe beside other
 * senders, in this process or another. */
void outbox_send_queued(const char *directory, const outbox_listener *listener);

#endif
