/* Acts in the place of a recorder that is dead or stalled. */
#include "supervisor/offline_privacy.h"

#include "channel/privacy.h"
#include "channel/status.h"
#include "os/files.h"
#include "store/paths.h"
#include "store/privacy_file.h"
#include "store/snapshot.h"

#include <string.h>

#define DISCARD_PATIENCE_NS (5 * NS_PER_SECOND)

static const char *current_id(const channel *c, const channel_status *status)
{
    return id_is_valid(status->id) ? status->id : channel_settings(c)->id;
}

void offline_privacy_remove_footage(const channel *c)
{
    const settings *s = channel_settings(c);
    char path[OS_PATH_SIZE];
    channel_status status;
    channel_read_status(c, &status);
    if (recording_ring_path(path, sizeof path, s->directory, current_id(c, &status))) {
        os_remove_file(path);
    }
    if (s->snapshot_path[0]) {
        snapshot_remove(s->snapshot_path, NULL);
    }
}

static void discard(offline_privacy *p, const channel *c, bool stalled, bool gone)
{
    int64_t asked_ns = channel_discarded_ns(c);
    if (asked_ns == p->discarded_ns || asked_ns <= channel_wiped_ns(c)) {
        return;
    }
    if (gone || (stalled && os_now_ns() - asked_ns > DISCARD_PATIENCE_NS)) {
        p->discarded_ns = asked_ns;
        offline_privacy_remove_footage(c);
    }
}

/* The ring is locked and its header is the recorder's to write, so the withdrawal goes in a file beside it. */
static void hold(offline_privacy *p, const channel *c, const char *id, bool absent)
{
    const settings *s = channel_settings(c);
    char wanted[OS_PATH_SIZE];
    bool withdrawn = s->sentry_dsn[0] && !channel_upload_allowed(c, false);
    if (!withdrawn || !(absent || p->hold[0]) || !recording_hold_path(wanted, sizeof wanted, s->directory, id)) {
        wanted[0] = '\0';
    }
    if (p->hold[0] && strcmp(p->hold, wanted) != 0) {
        os_remove_file(p->hold);
        p->hold[0] = '\0';
    }
    if (wanted[0] && !p->hold[0] && path_write_all(wanted, "", 0, true)) {
        text_copy(p->hold, sizeof p->hold, wanted);
        path_to_parent(wanted);
        os_sync_directory(wanted);
    }
}

void offline_privacy_enforce(offline_privacy *p, const channel *c, bool recorder_is_gone_for_good)
{
    channel_status status;
    channel_read_status(c, &status);
    uint32_t state = channel_state(c, &status, os_now_ns());
    bool stalled = state == CRASHCAM_STATE_STALLED;
    discard(p, c, stalled, recorder_is_gone_for_good);
    hold(p, c, current_id(c, &status),
         stalled || state == CRASHCAM_STATE_RESTARTING || state == CRASHCAM_STATE_FAILED);
}

void offline_privacy_end(const channel *c)
{
    const settings *s = channel_settings(c);
    channel_status status;
    channel_read_status(c, &status);
    if (recording_ring_is_gone(s->directory, current_id(c, &status))) {
        privacy_file_remove(s->directory, s->id);
    }
}
