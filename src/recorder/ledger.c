/* What the recorder knows of its recording. Of all that comes from the channel it keeps the last value that was
 * whole, so a scribble loses nothing that had already been said. */
#include "recorder/ledger.h"

#include "channel/tables.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct ledger {
    channel *channel;
    os_monitor *monitor;
    channel_status status;
    bool closed;
    recording rec;
    channel_tag tags[CRASHCAM_MAX_TAGS];
    uint64_t tables_edition;
    channel_error game_error;
    char no_video[sizeof(channel_error)];
    bool changed, counts_changed;
    int64_t header_ns; /* when it was last due */
};

ledger *ledger_create(channel *c)
{
    ledger *l = calloc(1, sizeof *l);
    if (!l || !(l->monitor = os_monitor_create())) {
        free(l);
        return NULL;
    }
    l->channel = c;
    l->rec.settings = c->origin.settings;
    l->rec.owner = c->origin.owner;
    text_copy(l->rec.channel_name, sizeof l->rec.channel_name, os_shared_name(c->memory));
    if (channel_read_status(c, &l->status) && settings_is_id(l->status.id)) {
        text_copy(l->rec.settings.id, sizeof l->rec.settings.id, l->status.id);
    }
    text_copy(l->status.id, sizeof l->status.id, l->rec.settings.id);
    l->status.recorder = os_this_process();
    return l;
}

void ledger_destroy(ledger *l)
{
    if (l) {
        os_monitor_destroy(l->monitor);
        free(l);
    }
}

void ledger_resume(ledger *l, const char *header, size_t size)
{
    recording *old = malloc(sizeof *old);
    os_monitor_enter(l->monitor);
    if (old && recording_from_header(header, size, old, NULL)) {
        memcpy(l->rec.notes, old->notes, sizeof old->notes);
        l->rec.note_count = old->note_count;
        l->rec.discarded_ns = old->discarded_ns;
    }
    l->changed = true;
    os_monitor_leave(l->monitor);
    free(old);
}

static void set_text(ledger *l, char *field, size_t size, const char *text)
{
    char valid[sizeof l->no_video];
    text_copy_utf8(valid, size < sizeof valid ? size : sizeof valid, text, strlen(text));
    if (strcmp(field, valid) != 0) {
        text_copy(field, size, valid);
        l->changed = true;
    }
}

static void read_tables(ledger *l)
{
    recording *rec = &l->rec;
    rec->tag_count = 0;
    for (uint32_t place = 0; place < CRASHCAM_MAX_TAGS; place++) {
        channel_tag tag;
        if (tables_read_tag(l->channel, place, &tag)) {
            l->tags[place] = tag;
        }
        if (l->tags[place].key[0]) {
            recording_tag *out = &rec->tags[rec->tag_count++];
            set_text(l, out->key, sizeof out->key, l->tags[place].key);
            set_text(l, out->value, sizeof out->value, l->tags[place].value);
        }
    }
    char path[OS_PATH_SIZE];
    while (rec->attachment_count < CRASHCAM_MAX_ATTACHMENTS &&
           tables_read_attachment(l->channel, rec->attachment_count, path)) {
        text_copy(rec->attachments[rec->attachment_count++], OS_PATH_SIZE, path);
    }
}

/* The counters are plain words, for speed; one that falls or leaps has been scribbled on. */
static void read_count(ledger *l, uint64_t *count, shared_word *word)
{
    uint64_t value = atomic_load(word);
    if (value > *count && value - *count < UINT32_MAX / 16) {
        *count = value;
        l->counts_changed = true;
    }
}

static void read_consent_and_discard(ledger *l)
{
    channel_layout *shared = l->channel->shared;
    bool allowed = sealed_load(&shared->upload_allowed, l->rec.upload_allowed) != 0;
    int64_t discarded_ns;
    if (board_read(shared->discarded_ns, &discarded_ns, sizeof discarded_ns) &&
        discarded_ns > l->rec.discarded_ns && discarded_ns <= os_now_ns()) {
        l->rec.discarded_ns = discarded_ns;
        l->changed = true;
    }
    l->changed = l->changed || allowed != l->rec.upload_allowed;
    l->rec.upload_allowed = allowed;
}

static void read_channel(ledger *l, bool everything)
{
    channel_layout *shared = l->channel->shared;
    recording *rec = &l->rec;
    uint64_t edition = atomic_load(&shared->tables_edition);
    if (everything || edition != l->tables_edition) {
        l->changed = l->changed || edition != l->tables_edition;
        l->tables_edition = edition;
        read_tables(l);
    }
    read_consent_and_discard(l);
    channel_gpu gpu;
    if (channel_read_gpu(l->channel, &gpu)) {
        set_text(l, rec->gpu, sizeof rec->gpu, gpu.name);
    }
    channel_error error;
    if (channel_read_game_error(l->channel, &error)) {
        l->game_error = error;
    }
    set_text(l, rec->no_video, sizeof rec->no_video, l->no_video[0] ? l->no_video : l->game_error.text);
    if (l->status.encoder[0]) {
        set_text(l, rec->encoder, sizeof rec->encoder, l->status.encoder);
    }
    read_count(l, &rec->dropped_frames, &shared->dropped);
    read_count(l, &rec->dropped_marks, &shared->lost_marks);
    read_count(l, &rec->cut_marks, &shared->cut_marks);

    /* It jumps when the machine sleeps or its clock is set. */
    int64_t offset_ms = os_wall_ms() - os_now_ns() / NS_PER_MS;
    l->changed = l->changed || llabs(offset_ms - rec->wall_minus_monotonic_ms) > 1000;
    rec->wall_minus_monotonic_ms = offset_ms;
}

bool ledger_refresh(ledger *l, int64_t now_ns)
{
    os_monitor_enter(l->monitor);
    read_channel(l, false);
    /* Only recovery reads the header, so a game that changes a tag on every frame need not cost a write each. */
    int64_t since_ns = now_ns - l->header_ns;
    bool due = (l->changed && since_ns > 200 * NS_PER_MS) || (l->counts_changed && since_ns > 5 * NS_PER_SECOND);
    if (due) {
        l->changed = l->counts_changed = false;
        l->header_ns = now_ns;
    }
    os_monitor_leave(l->monitor);
    return due;
}

void ledger_copy(ledger *l, recording *out)
{
    os_monitor_enter(l->monitor);
    read_channel(l, true);
    *out = l->rec;
    os_monitor_leave(l->monitor);
}

char *ledger_header(ledger *l, size_t *size)
{
    os_monitor_enter(l->monitor);
    read_channel(l, true);
    char *header = recording_to_header(&l->rec, size);
    os_monitor_leave(l->monitor);
    return header;
}

int64_t ledger_discarded_ns(ledger *l)
{
    os_monitor_enter(l->monitor);
    read_consent_and_discard(l);
    int64_t discarded_ns = l->rec.discarded_ns;
    os_monitor_leave(l->monitor);
    return discarded_ns;
}

void ledger_wiped(ledger *l, int64_t discarded_ns)
{
    board_write(l->channel->shared->wiped_ns, &discarded_ns, sizeof discarded_ns);
}

bool ledger_upload_allowed(ledger *l)
{
    os_monitor_enter(l->monitor);
    read_consent_and_discard(l);
    bool allowed = l->rec.upload_allowed;
    os_monitor_leave(l->monitor);
    return allowed;
}

channel_status *ledger_edit(ledger *l)
{
    os_monitor_enter(l->monitor);
    return &l->status;
}

void ledger_publish(ledger *l)
{
    if (!l->closed) {
        board_write(l->channel->shared->status, &l->status, sizeof l->status);
    }
    l->closed = l->closed || l->status.state == CRASHCAM_STATE_ENDED;
    os_monitor_leave(l->monitor);
}

channel_status ledger_status(ledger *l)
{
    os_monitor_enter(l->monitor);
    channel_status status = l->status;
    os_monitor_leave(l->monitor);
    return status;
}

static void add_note(ledger *l, const char *text)
{
    recording *rec = &l->rec;
    if (rec->note_count == RECORDING_MAX_NOTES) {
        memmove(rec->notes[0], rec->notes[1], --rec->note_count * sizeof rec->notes[0]);
    }
    text_copy_utf8(rec->notes[rec->note_count++], sizeof rec->notes[0], text, strlen(text));
    l->changed = true;
}

PRINTF_LIKE(3, 0) static void complain(ledger *l, bool for_reports, const char *format, va_list arguments)
{
    char raw[sizeof(channel_error)];
    channel_error error = {.time_ns = os_now_ns()};
    text_vformat(raw, sizeof raw, format, arguments);
    text_copy_utf8(error.text, sizeof error.text, raw, strlen(raw));
    channel_status *status = ledger_edit(l);
    /* A full disk fails every write the same way. */
    if (strcmp(status->error.text, error.text) != 0) {
        channel_say(l->channel, CRASHCAM_LOG_ERROR, NULL, error.text);
        if (for_reports) {
            add_note(l, error.text);
        }
    }
    status->error = error;
    ledger_publish(l);
}

void ledger_error(ledger *l, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(l, false, format, arguments);
    va_end(arguments);
}

void ledger_note(ledger *l, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(l, true, format, arguments);
    va_end(arguments);
}

void ledger_set_program(ledger *l, const char *program)
{
    os_monitor_enter(l->monitor);
    set_text(l, l->rec.program, sizeof l->rec.program, program);
    os_monitor_leave(l->monitor);
}

void ledger_explain_no_video(ledger *l, const char *reason, bool replace)
{
    os_monitor_enter(l->monitor);
    if (replace || !l->no_video[0]) {
        text_copy(l->no_video, sizeof l->no_video, reason);
    }
    os_monitor_leave(l->monitor);
}

void ledger_announce(ledger *l, const report_request *request, const report_outcome *outcome)
{
    char detail[64] = "";
    char text[sizeof(channel_message)];
    if (request->signal[0]) {
        text_format(detail, sizeof detail, " (%s)", request->signal);
    } else if (request->has_exit_code) {
        text_format(detail, sizeof detail, " (status %" PRId64 ")", request->exit_code);
    }
    text_format(text, sizeof text, "%s%s%s%s", report_reason_name(request->reason), detail,
                outcome->has_clip ? "" : " with no clip, as ", outcome->has_clip ? "" : outcome->no_clip.text);
    channel_say(l->channel, outcome->has_clip ? CRASHCAM_LOG_INFO : CRASHCAM_LOG_WARNING,
                path_base_name(outcome->folder), text);
    ledger_edit(l)->reports += request->reason != REPORT_RECOVERED;
    ledger_publish(l);
}
