/* Joins the directory's consent, a report's release and the sender's own conditions. */
#include "sentry/permit.h"

#include "store/consent.h"

permit permit_take(const outbox_order *order, const char *folder, const delivery *d)
{
    uint32_t withdrawals = consent_read(order->directory).withdrawals;
    return (permit){order, folder, withdrawals, d->released && d->released_at == withdrawals};
}

bool permit_holds(const permit *p)
{
    const outbox_listener *listener = p->order->listener;
    consent now = consent_read(p->order->directory);
    return now.withdrawals == p->withdrawals && (p->released || !now.held) &&
           (!listener->may_send || listener->may_send(listener->user, p->folder, p->released));
}
