/* The recorder's status, its pulse and its counters. */
#include "channel/status.h"

#include "channel/layout.h"

bool channel_read_status(const channel *c, channel_status *status)
{
    if (!board_read(c->shared->status, status, sizeof *status)) {
        *status = (channel_status){.state = CRASHCAM_STATE_STARTING};
        return false;
    }
    status->error.text[sizeof status->error.text - 1] = '\0';
    status->id[CRASHCAM_ID_SIZE - 1] = '\0';
    status->next_id[CRASHCAM_ID_SIZE - 1] = '\0';
    status->encoder[sizeof status->encoder - 1] = '\0';
    return true;
}

void channel_write_status(channel *c, const channel_status *status)
{
    board_write(c->shared->status, status, sizeof *status);
}

uint32_t channel_state(const channel *c, const channel_status *status, int64_t now_ns)
{
    uint32_t supervision = sealed_load(&c->shared->supervision, 0);
    if (status->state == CRASHCAM_STATE_ENDED) {
        return status->state;
    }
    if (supervision == CRASHCAM_STATE_RESTARTING || supervision == CRASHCAM_STATE_FAILED) {
        return supervision;
    }
    uint64_t beat_ns = atomic_load(&c->shared->recorder_beat_ns);
    bool silent = beat_ns != 0 && (int64_t)((uint64_t)now_ns - beat_ns) > NS_PER_SECOND;
    return silent ? CRASHCAM_STATE_STALLED : status->state;
}

channel_counts channel_read_counts(const channel *c)
{
    channel_layout *shared = c->shared;
    return (channel_counts){.captured_frames = shared->captured,
                            .dropped_frames = shared->dropped,
                            .encoded_frames = shared->encoded_frames,
                            .encoded_bytes = shared->encoded_bytes,
                            .lost_sound = shared->lost_sound,
                            .lost_marks = shared->lost_marks,
                            .shortened_marks = shared->shortened_marks};
}

void channel_turn_off(channel *c)
{
    sealed_store(&c->shared->off, 1);
}

bool channel_is_off(const channel *c)
{
    return sealed_load(&c->shared->off, 0) != 0;
}

bool channel_recorder_arrives(channel *c)
{
    recorder_section *section = c->sections[SECTION_RECORDER];
    if (section) {
        sealed_store(&section->kinds_known, SECTION_KINDS);
    }
    return atomic_exchange(&c->shared->recorder_beat_ns, (uint64_t)os_now_ns()) != 0;
}

void channel_recorder_is_up(channel *c)
{
    sealed_store(&c->shared->supervision, 0);
}

void channel_recorder_beats(channel *c, int64_t now_ns)
{
    atomic_store(&c->shared->recorder_beat_ns, (uint64_t)now_ns);
}

void channel_count_encoded(channel *c, size_t bytes)
{
    atomic_fetch_add(&c->shared->encoded_frames, 1);
    atomic_fetch_add(&c->shared->encoded_bytes, bytes);
}

bool channel_stop_is_asked(const channel *c)
{
    return sealed_load(&c->shared->stop, 0) == 1;
}

uint32_t channel_encoder_note(const channel *c, encoder_note note)
{
    return sealed_load(&c->shared->encoder_notes[note], 0);
}

void channel_set_encoder_note(channel *c, encoder_note note, uint32_t value)
{
    sealed_store(&c->shared->encoder_notes[note], value);
}

uint64_t channel_recorder_silent_ns(const channel *c, int64_t now_ns)
{
    return (uint64_t)now_ns - atomic_load(&c->shared->recorder_beat_ns);
}

bool channel_recorder_is_older(const channel *c)
{
    const recorder_section *section = c->sections[SECTION_RECORDER];
    return !section || sealed_load(&section->kinds_known, 0) < SECTION_KINDS;
}

void channel_set_restarting(channel *c, uint32_t restarts)
{
    sealed_store(&c->shared->restarts, restarts);
    sealed_store(&c->shared->supervision, CRASHCAM_STATE_RESTARTING);
}

uint32_t channel_restarts(const channel *c)
{
    return sealed_load(&c->shared->restarts, 0);
}

void channel_set_failed(channel *c)
{
    channel_turn_off(c);
    sealed_store(&c->shared->supervision, CRASHCAM_STATE_FAILED);
}

void channel_ask_to_stop(channel *c)
{
    sealed_store(&c->shared->stop, 1);
}

void channel_renew(channel *c)
{
    channel_status old;
    channel_read_status(c, &old);
    channel_status status = {
        .state = CRASHCAM_STATE_STARTING, .reports = old.reports, .saves_done = old.saves_done};
    text_copy(status.id, sizeof status.id, old.next_id);
    channel_write_status(c, &status);
    atomic_store(&c->shared->recorder_beat_ns, 0);
}
