/* Retention: which reports go when there are too many. */
#include "report/report.h"
#include "store/delivery.h"
#include "store/folders.h"

/* How far a file system's clock may run ahead of ours. */
enum { CLOCK_SLACK_MS = 60 * 1000 };

/* The report that was just made need not have the newest date: it may be a recovered one, or the clock may have
 * been set back. */
static const report_entry *written_last(const report_list *list, int64_t now_ms)
{
    const report_entry *last = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const report_entry *entry = &list->entries[i];
        if (entry->written_ms <= now_ms + CLOCK_SLACK_MS && (!last || entry->written_ms >= last->written_ms)) {
            last = entry;
        }
    }
    return last;
}

static bool is_unsent(const char *folder)
{
    delivery d;
    delivery_state state = delivery_read(folder, &d);
    return state != DELIVERY_LOCAL && state != DELIVERY_SENT;
}

void report_prune(const char *directory, uint32_t keep)
{
    report_sweep(directory);
    report_list list;
    if (!report_list_read(directory, &list, NULL)) {
        return;
    }
    const report_entry *fresh = written_last(&list, os_wall_ms());
    size_t kept = fresh ? 1 : 0;
    size_t spared = 0;
    for (size_t i = list.count; i-- > 0;) {
        char folder[OS_PATH_SIZE];
        if (&list.entries[i] == fresh || !report_list_path(&list, &list.entries[i], folder)) {
            continue;
        }
        if (kept < keep) {
            kept++;
        } else if (spared < REPORT_MAX_SPARED && is_unsent(folder)) {
            spared++;
        } else {
            report_remove_unless_locked(folder);
        }
    }
    report_list_free(&list);
}
