/* Puts a new report in the outbox. */
#include "report/queue.h"

#include "store/consent.h"
#include "store/delivery.h"

static delivery_gate gate_for(const recording *rec, const report_request *request)
{
    /* Most likely a game that quits without crashcam_stop, which is no news to its developer. */
    if (request->reason == REPORT_EXIT && !rec->settings.launched) {
        return GATE_KEPT;
    }
    return rec->upload_allowed && !consent_read(rec->settings.directory).held ? GATE_OPEN : GATE_HELD;
}

bool report_queue(const char *folder, const recording *rec, const report_request *request, problem *why)
{
    dsn_parts target;
    /* A DSN is checked at the start; one that a damaged ring has spoilt must not cost the report. */
    if (!dsn_parse(rec->settings.sentry_dsn, &target, NULL)) {
        return true;
    }
    /* One with stacks is an exception that the game survived, and that can repeat as a crash does. */
    bool is_save = request->reason == REPORT_MANUAL && !request->dump;
    delivery d = {.gate = gate_for(rec, request), .clip_limit = is_save ? 0 : settings_clip_limit(&rec->settings)};
    text_copy(d.dsn, sizeof d.dsn, target.text);
    if (rec->settings.sentry_mode == CRASHCAM_SENTRY_REPLAY_ONLY) {
        d.fates[PART_EVENT] = FATE_SKIPPED;
    }
    bool has_words = (request->title && request->title[0]) || (request->description && request->description[0]);
    if (!is_save || !has_words) {
        d.fates[PART_FEEDBACK] = FATE_SKIPPED;
    }
    return delivery_create(folder, &d, why);
}
