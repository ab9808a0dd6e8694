/* Decides which reports go to Sentry, and in which order, and keeps two senders off one report. */
#include "sentry/outbox.h"

#include "sentry/permit.h"
#include "sentry/send.h"
#include "store/folders.h"

#include <stdlib.h>
#include <string.h>

/* Sentry asks for a pause between the envelopes of a backlog. */
enum { PAUSE_BETWEEN_REPORTS_MS = 100 };

void outbox_status_of(const char *folder, outbox_status *status)
{
    delivery d;
    delivery_state state = delivery_read(folder, &d);
    status->state = delivery_state_name(state);
    delivery_last_error(&d, status->last_error, sizeof status->last_error);
}

static void tell(const outbox_order *order, uint32_t level, const char *folder, const char *what,
                 const char *detail)
{
    if (order->listener->on_message) {
        char line[1024];
        text_format(line, sizeof line, "report %s %s%s%s", path_base_name(folder), what, detail[0] ? ": " : "",
                    detail);
        order->listener->on_message(order->listener->user, level, line);
    }
}

static void fail(const outbox_order *order, const char *folder, const char *cause, outbox_tally *tally)
{
    tell(order, CRASHCAM_LOG_WARNING, folder, "was not sent", cause);
    tally->failed++;
}

static void tell_outcome(const outbox_order *order, const char *folder, const delivery *d, outbox_tally *tally)
{
    char error[sizeof d->notes];
    delivery_last_error(d, error, sizeof error);
    delivery_state state = delivery_state_of(d);
    if (state == DELIVERY_SENT) {
        tell(order, error[0] ? CRASHCAM_LOG_WARNING : CRASHCAM_LOG_INFO, folder, "was sent to Sentry", error);
        tally->sent++;
    } else {
        if (state != DELIVERY_QUEUED || !order->is_retry) {
            tell(order, CRASHCAM_LOG_WARNING, folder, state == DELIVERY_QUEUED ? "stays queued" : "stays on disk",
                 error);
        }
        /* Beside an SDK the clip is all that we send, and to keep it back is no failure. */
        bool is_kept_back = d->clip == CLIP_WITHHELD || d->clip == CLIP_DECLINED;
        (*(state == DELIVERY_LOCAL && is_kept_back ? &tally->local : &tally->failed))++;
    }
}

/* Whether a report goes without being named. */
static bool is_due(const outbox_order *order, delivery_state state, const delivery *d)
{
    return state == DELIVERY_QUEUED || (state == DELIVERY_LOCAL && order->target && !d->dsn[0]);
}

static bool is_barred(const outbox_order *order, const char *folder, const delivery *d)
{
    permit p = permit_take(order, folder, d);
    return !permit_holds(&p);
}

/* Reads the state afresh, now that nobody else can change it. False if the server could not be reached. */
static bool send_locked(const outbox_order *order, const char *folder, bool named, outbox_tally *tally)
{
    delivery d;
    delivery_state state = delivery_read(folder, &d);
    if (state != DELIVERY_UNKNOWN && (named || is_due(order, state, &d))) {
        delivery_choose(&d, order->choices);
        state = delivery_state_of(&d);
    }
    problem why;
    if (!named && !is_due(order, state, &d)) {
        tally->others++;
    } else if (!named && is_barred(order, folder, &d)) {
        tally->barred++;
    } else if (state == DELIVERY_SENT && d.clip != CLIP_WITHHELD) {
        tell(order, CRASHCAM_LOG_INFO, folder, "has been sent already",
             d.clip == CLIP_DECLINED ? "to send its clip too, add --sample-rate 1" : "");
        tally->others++;
    } else if (state == DELIVERY_UNKNOWN) {
        fail(order, folder, d.notes[PART_EVENT], tally);
    } else if (named ? !delivery_release(&d, order->directory, order->target, &why)
                     : !d.dsn[0] && !delivery_open(&d, order->target, &why)) {
        fail(order, folder, why.text, tally);
    } else {
        if (order->target && strcmp(d.dsn, order->target->text) != 0) {
            tell(order, CRASHCAM_LOG_INFO, folder, "goes to the DSN that it was made for, not to the one given",
                 "");
        }
        bool reached = send_report(order, folder, &d, &tally->retry);
        tell_outcome(order, folder, &d, tally);
        return reached;
    }
    return true;
}

static bool send_one(const outbox_order *order, const char *folder, bool named, outbox_tally *tally)
{
    os_file *lock = delivery_lock(folder);
    if (lock) {
        bool reached = send_locked(order, folder, named, tally);
        os_file_close(lock);
        return reached;
    }
    os_error_kind error = os_error_kind_of(os_last_error());
    /* Another sender may die, or give up, with the report still queued. */
    tally->retry.failed = tally->retry.failed || error != OS_ERROR_NOT_FOUND;
    if (error == OS_ERROR_BUSY || error == OS_ERROR_NOT_FOUND) {
        tell(order, CRASHCAM_LOG_INFO, folder,
             error == OS_ERROR_BUSY ? "is being sent by another process" : "has been deleted", "");
        tally->others++;
    } else {
        problem why;
        problem_set_os(&why, "cannot lock it");
        fail(order, folder, why.text, tally);
    }
    return true;
}

void outbox_send_named(const outbox_order *order, const char *folder, outbox_tally *tally)
{
    send_one(order, folder, true, tally);
}

void outbox_send_if_due(const outbox_order *order, const char *folder, outbox_tally *tally)
{
    send_one(order, folder, false, tally);
}

typedef struct due_report {
    const report_entry *entry;
    uint32_t attempts;
    bool given_up; /* for this round */
    char dsn[DSN_SIZE];
} due_report;

/* Newest first, because `run` waits for that one; but a report that keeps failing must not block the rest. */
static int by_urgency(const void *left, const void *right)
{
    const due_report *a = left;
    const due_report *b = right;
    return a->attempts != b->attempts ? (a->attempts < b->attempts ? -1 : 1)
                                      : strcmp(b->entry->name, a->entry->name);
}

static size_t find_due(const outbox_order *order, const report_list *list, due_report *due, outbox_tally *tally)
{
    size_t count = 0;
    for (const report_entry *entry = list->entries; entry < list->entries + list->count; entry++) {
        char folder[OS_PATH_SIZE];
        delivery d;
        report_list_path(list, entry, folder);
        delivery_state state = delivery_read(folder, &d);
        if (is_due(order, state, &d) && is_barred(order, folder, &d)) {
            tally->barred++;
        } else if (is_due(order, state, &d)) {
            due[count] = (due_report){.entry = entry, .attempts = d.attempts};
            text_copy(due[count++].dsn, DSN_SIZE, d.dsn[0] ? d.dsn : order->target->text);
        } else {
            (*(state == DELIVERY_HELD    ? &tally->held
               : state == DELIVERY_LOCAL ? &tally->local
                                         : &tally->others))++;
        }
    }
    qsort(due, count, sizeof *due, by_urgency);
    return count;
}

static void send_due(const outbox_order *order, const report_list *list, due_report *due, size_t count,
                     outbox_tally *tally)
{
    for (size_t i = 0; i < count; i++) {
        char folder[OS_PATH_SIZE];
        report_list_path(list, due[i].entry, folder);
        if (due[i].given_up) {
            tally->failed++;
            continue;
        }
        uint32_t sent_before = tally->sent;
        if (!send_one(order, folder, false, tally)) {
            /* Each would wait out the same timeout. */
            for (size_t later = i + 1; later < count; later++) {
                due[later].given_up = due[later].given_up || strcmp(due[later].dsn, due[i].dsn) == 0;
            }
        } else if (tally->sent > sent_before && i + 1 < count) {
            os_sleep_ms(PAUSE_BETWEEN_REPORTS_MS);
        }
    }
}

void outbox_send_all(const outbox_order *order, outbox_tally *tally)
{
    report_list list;
    problem why;
    bool listed = report_list_read(order->directory, &list, &why);
    due_report *due = listed && list.count > 0 ? calloc(list.count, sizeof *due) : NULL;
    if (due) {
        send_due(order, &list, due, find_due(order, &list, due, tally), tally);
    } else if (!listed || list.count > 0) {
        tally->failed++;
        tally->retry.failed = true;
        if (order->listener->on_message) {
            order->listener->on_message(order->listener->user, CRASHCAM_LOG_WARNING,
                                        listed ? "there is no memory to list the outbox" : why.text);
        }
    }
    free(due);
    report_list_free(&list);
}
