/* What the recorder knows of its recording. Of all that comes from the channel it keeps the last valid
 * copy, so a scribble loses nothing that had already been said. */
#include "recorder/state.h"

#include "channel/outside.h"
#include "channel/presents.h"
#include "channel/privacy.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define BACKLOG_WAIT_NS (10 * NS_PER_SECOND)

struct recorder_state {
    channel *channel;
    os_monitor *monitor;
    kept_canvas *canvas;
    channel_status status;
    bool closed, consent_is_final;
    int64_t linked_ns; /* when a linked game was first seen, or 0 */
    recording rec;
    channel_tag tags[CRASHCAM_MAX_TAGS];
    uint64_t tables_edition;
    channel_error game_error;
    char no_video[sizeof(channel_error)];
    bool changed, counts_changed;
    int64_t header_ns; /* when it was last due */
};

recorder_state *state_create(channel *c)
{
    recorder_state *state = calloc(1, sizeof *state);
    if (!state || !(state->monitor = os_monitor_create()) ||
        !(state->canvas = canvas_create(channel_settings(c)->width, channel_settings(c)->height))) {
        state_destroy(state);
        return NULL;
    }
    state->channel = c;
    state->rec.settings = *channel_settings(c);
    text_copy(state->rec.first_id, sizeof state->rec.first_id, channel_settings(c)->id);
    state->rec.owner = channel_owner(c);
    text_copy(state->rec.channel_name, sizeof state->rec.channel_name, os_shared_name(channel_memory(c)));
    if (channel_read_status(c, &state->status) && id_is_valid(state->status.id)) {
        text_copy(state->rec.settings.id, sizeof state->rec.settings.id, state->status.id);
    }
    text_copy(state->status.id, sizeof state->status.id, state->rec.settings.id);
    state->status.recorder = os_this_process();
    return state;
}

void state_destroy(recorder_state *state)
{
    if (state) {
        canvas_destroy(state->canvas);
        os_monitor_destroy(state->monitor);
        free(state);
    }
}

kept_canvas *state_canvas(recorder_state *state)
{
    return state->canvas;
}

void state_resume(recorder_state *state, const char *header, size_t size)
{
    recording *old = malloc(sizeof *old);
    os_monitor_enter(state->monitor);
    if (old && recording_from_header(header, size, old, NULL)) {
        memcpy(state->rec.notes, old->notes, sizeof old->notes);
        state->rec.note_count = old->note_count;
        memcpy(state->rec.pauses, old->pauses, sizeof old->pauses);
        state->rec.pause_count = old->pause_count;
        state->rec.discarded_ns = old->discarded_ns;
    }
    state->changed = true;
    os_monitor_leave(state->monitor);
    free(old);
}

static void set_text(recorder_state *state, char *field, size_t size, const char *text)
{
    char valid[sizeof state->no_video];
    text_copy_utf8(valid, size < sizeof valid ? size : sizeof valid, text, strlen(text));
    if (strcmp(field, valid) != 0) {
        text_copy(field, size, valid);
        state->changed = true;
    }
}

void state_use_tags(recording *rec, const channel_tag tags[CRASHCAM_MAX_TAGS])
{
    rec->tag_count = 0;
    for (const channel_tag *tag = tags; tag < tags + CRASHCAM_MAX_TAGS; tag++) {
        if (tag->key[0]) {
            recording_tag *out = &rec->tags[rec->tag_count++];
            text_copy_utf8(out->key, sizeof out->key, tag->key, strlen(tag->key));
            text_copy_utf8(out->value, sizeof out->value, tag->value, strlen(tag->value));
        }
    }
}

static void read_tables(recorder_state *state)
{
    recording *rec = &state->rec;
    for (uint32_t place = 0; place < CRASHCAM_MAX_TAGS; place++) {
        channel_tag tag;
        if (tables_read_tag(state->channel, place, &tag)) {
            state->tags[place] = tag;
        }
    }
    state_use_tags(rec, state->tags);
    char path[OS_PATH_SIZE];
    while (rec->attachment_count < CRASHCAM_MAX_ATTACHMENTS &&
           tables_read_attachment(state->channel, rec->attachment_count, path)) {
        text_copy(rec->attachments[rec->attachment_count++], OS_PATH_SIZE, path);
    }
}

/* The counters are plain words, for speed; one that falls or leaps has been scribbled on. */
static void read_count(recorder_state *state, uint64_t *count, uint64_t value)
{
    if (value > *count && value - *count < UINT32_MAX / 16) {
        *count = value;
        state->counts_changed = true;
    }
}

static void read_consent_and_discard(recorder_state *state)
{
    bool allowed = channel_upload_allowed(state->channel, state->rec.upload_allowed);
    /* A yes after the end is that of the game which a launcher has started next. */
    if (state->rec.settings.launched && state->consent_is_final) {
        allowed = allowed && state->rec.upload_allowed;
    }
    int64_t discarded_ns = channel_discarded_ns(state->channel);
    if (discarded_ns > state->rec.discarded_ns && discarded_ns <= os_now_ns()) {
        state->rec.discarded_ns = discarded_ns;
        state->changed = true;
    }
    state->changed = state->changed || allowed != state->rec.upload_allowed;
    state->rec.upload_allowed = allowed;
}

static void read_pause(recorder_state *state)
{
    recording *rec = &state->rec;
    bool was_paused = rec->pause_count > 0 && rec->pauses[rec->pause_count - 1].end_ns == 0;
    if (was_paused == (channel_pause_history(state->channel) == PAUSE_NOW)) {
        return;
    }
    state->changed = true;
    if (was_paused) {
        rec->pauses[rec->pause_count - 1].end_ns = os_now_ns();
        return;
    }
    if (rec->pause_count == RECORDING_MAX_PAUSES) {
        memmove(rec->pauses, rec->pauses + 1, --rec->pause_count * sizeof rec->pauses[0]);
    }
    rec->pauses[rec->pause_count++] = (recording_pause){.start_ns = os_now_ns()};
}

static void read_channel(recorder_state *state, bool everything)
{
    recording *rec = &state->rec;
    uint64_t edition = tables_edition(state->channel);
    if (everything || edition != state->tables_edition) {
        state->changed = state->changed || edition != state->tables_edition;
        state->tables_edition = edition;
        read_tables(state);
    }
    read_consent_and_discard(state);
    read_pause(state);
    channel_gpu gpu;
    if (channel_read_gpu(state->channel, &gpu)) {
        set_text(state, rec->gpu, sizeof rec->gpu, gpu.name);
    }
    const char *route = channel_route(state->channel);
    if (route) {
        set_text(state, rec->route, sizeof rec->route, route);
    }
    channel_error error;
    if (channel_read_game_error(state->channel, &error)) {
        state->game_error = error;
    }
    set_text(state, rec->no_video, sizeof rec->no_video,
             state->no_video[0] ? state->no_video : state->game_error.text);
    if (state->status.encoder[0]) {
        set_text(state, rec->encoder, sizeof rec->encoder, state->status.encoder);
    }
    channel_counts counts = channel_read_counts(state->channel);
    read_count(state, &rec->dropped_frames, counts.dropped_frames);
    read_count(state, &rec->dropped_marks, counts.lost_marks);
    read_count(state, &rec->shortened_marks, counts.shortened_marks);

    /* It jumps when the machine sleeps or its clock is set. */
    int64_t offset_ms = os_wall_ms() - os_now_ns() / NS_PER_MS;
    state->changed = state->changed || llabs(offset_ms - rec->wall_minus_monotonic_ms) > 1000;
    rec->wall_minus_monotonic_ms = offset_ms;
}

bool state_refresh(recorder_state *state, int64_t now_ns)
{
    os_monitor_enter(state->monitor);
    read_channel(state, false);
    /* Only recovery reads the header, so a game that changes a tag on every frame need not cost a write each. */
    int64_t since_ns = now_ns - state->header_ns;
    bool due =
        (state->changed && since_ns > 200 * NS_PER_MS) || (state->counts_changed && since_ns > 5 * NS_PER_SECOND);
    if (due) {
        state->changed = state->counts_changed = false;
        state->header_ns = now_ns;
    }
    os_monitor_leave(state->monitor);
    return due;
}

/* A helper takes its note back when it is no longer true, so only a report keeps it. */
static void add_outside_notes(channel *c, recording *rec)
{
    for (outside_part part = 0; part < OUTSIDE_PARTS; part++) {
        problem note;
        bool is_moot = part != OUTSIDE_SOUND && (channel_window_is_barred(c) || rec->no_video[0]);
        if (!is_moot && channel_read_outside_note(c, part, &note) && note.text[0]) {
            rec->note_count -= rec->note_count == RECORDING_MAX_NOTES;
            text_copy_utf8(rec->notes[rec->note_count++], sizeof rec->notes[0], note.text, strlen(note.text));
        }
    }
}

void state_copy(recorder_state *state, recording *out)
{
    os_monitor_enter(state->monitor);
    read_channel(state, true);
    *out = state->rec;
    add_outside_notes(state->channel, out);
    os_monitor_leave(state->monitor);
}

char *state_header(recorder_state *state, size_t *size)
{
    os_monitor_enter(state->monitor);
    read_channel(state, true);
    char *header = recording_to_header(&state->rec, size);
    os_monitor_leave(state->monitor);
    return header;
}

int64_t state_discarded_ns(recorder_state *state)
{
    os_monitor_enter(state->monitor);
    read_consent_and_discard(state);
    int64_t discarded_ns = state->rec.discarded_ns;
    os_monitor_leave(state->monitor);
    return discarded_ns;
}

void state_wiped(recorder_state *state, int64_t discarded_ns)
{
    channel_set_wiped_ns(state->channel, discarded_ns);
}

bool state_upload_allowed(recorder_state *state)
{
    os_monitor_enter(state->monitor);
    read_consent_and_discard(state);
    bool allowed = state->rec.upload_allowed;
    os_monitor_leave(state->monitor);
    return allowed;
}

bool state_backlog_may_go(recorder_state *state, int64_t now_ns)
{
    os_monitor_enter(state->monitor);
    bool may_go = !state->rec.settings.launched || state->status.ending.kind != ENDING_NOT_YET ||
                  (state->linked_ns && now_ns - state->linked_ns >= BACKLOG_WAIT_NS);
    os_monitor_leave(state->monitor);
    return may_go;
}

void state_note_linked_game(recorder_state *state, int64_t now_ns)
{
    os_monitor_enter(state->monitor);
    if (!state->linked_ns) {
        state->linked_ns = now_ns;
        state->changed = true;
    }
    os_monitor_leave(state->monitor);
}

bool state_has_linked_game(recorder_state *state)
{
    os_monitor_enter(state->monitor);
    bool has_one = state->linked_ns != 0;
    os_monitor_leave(state->monitor);
    return has_one;
}

/* The caller is in the monitor. */
static void publish(recorder_state *state)
{
    if (!state->closed) {
        channel_write_status(state->channel, &state->status);
    }
    state->closed = state->closed || state->status.state == CRASHCAM_STATE_ENDED;
}

void state_set_phase(recorder_state *state, uint32_t phase)
{
    os_monitor_enter(state->monitor);
    state->status.state = phase;
    publish(state);
    os_monitor_leave(state->monitor);
}

void state_set_encoder(recorder_state *state, const char *name)
{
    os_monitor_enter(state->monitor);
    text_copy(state->status.encoder, sizeof state->status.encoder, name);
    state->status.state = name ? CRASHCAM_STATE_RECORDING : CRASHCAM_STATE_OFF;
    publish(state);
    os_monitor_leave(state->monitor);
}

void state_set_saves_done(recorder_state *state, uint32_t ticket)
{
    os_monitor_enter(state->monitor);
    state->status.saves_done = ticket;
    publish(state);
    os_monitor_leave(state->monitor);
}

void state_set_game_end(recorder_state *state, os_end end)
{
    os_monitor_enter(state->monitor);
    state->status.game_end = end;
    publish(state);
    os_monitor_leave(state->monitor);
}

void state_set_ending(recorder_state *state, const channel_ending *ending)
{
    os_monitor_enter(state->monitor);
    read_consent_and_discard(state);
    state->consent_is_final = true;
    state->status.ending = *ending;
    if (!id_is_valid(state->status.next_id)) {
        id_make(state->status.next_id);
    }
    publish(state);
    os_monitor_leave(state->monitor);
}

channel_status state_status(recorder_state *state)
{
    os_monitor_enter(state->monitor);
    channel_status status = state->status;
    os_monitor_leave(state->monitor);
    return status;
}

static void add_note(recorder_state *state, const char *text)
{
    recording *rec = &state->rec;
    if (rec->note_count == RECORDING_MAX_NOTES) {
        memmove(rec->notes[0], rec->notes[1], --rec->note_count * sizeof rec->notes[0]);
    }
    text_copy_utf8(rec->notes[rec->note_count++], sizeof rec->notes[0], text, strlen(text));
    state->changed = true;
}

PRINTF_LIKE(3, 0)
static void complain(recorder_state *state, bool for_reports, const char *format, va_list arguments)
{
    char raw[sizeof(channel_error)];
    channel_error error = {.time_ns = os_now_ns()};
    text_vformat(raw, sizeof raw, format, arguments);
    text_copy_utf8(error.text, sizeof error.text, raw, strlen(raw));
    os_monitor_enter(state->monitor);
    /* A full disk fails every write the same way. */
    if (strcmp(state->status.error.text, error.text) != 0) {
        channel_say(state->channel, CRASHCAM_LOG_ERROR, NULL, error.text);
        if (for_reports) {
            add_note(state, error.text);
        }
    }
    state->status.error = error;
    publish(state);
    os_monitor_leave(state->monitor);
}

void state_error(recorder_state *state, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(state, false, format, arguments);
    va_end(arguments);
}

void state_note(recorder_state *state, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(state, true, format, arguments);
    va_end(arguments);
}

void state_set_program(recorder_state *state, const char *program)
{
    os_monitor_enter(state->monitor);
    set_text(state, state->rec.program, sizeof state->rec.program, program);
    os_monitor_leave(state->monitor);
}

void state_explain_no_video(recorder_state *state, const char *reason, bool replace)
{
    os_monitor_enter(state->monitor);
    if (replace || !state->no_video[0]) {
        text_copy(state->no_video, sizeof state->no_video, reason);
    }
    os_monitor_leave(state->monitor);
}

void state_say_report(recorder_state *state, const report_request *request, const report_outcome *outcome)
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
    channel_say(state->channel, outcome->has_clip ? CRASHCAM_LOG_INFO : CRASHCAM_LOG_WARNING,
                path_base_name(outcome->folder), text);
}

void state_announce(recorder_state *state, const report_request *request, const report_outcome *outcome)
{
    state_say_report(state, request, outcome);
    os_monitor_enter(state->monitor);
    state->status.reports += request->reason != REPORT_RECOVERED;
    publish(state);
    os_monitor_leave(state->monitor);
}
