/* The calls that put context into a report, ask for one, or tell how the recording is doing. */
#include "client/client.h"

#include "channel/frames.h"
#include "channel/marks.h"
#include "channel/requests.h"
#include "channel/status.h"
#include "channel/tables.h"

#include <string.h>

crashcam_result crashcam_mark(crashcam *cam, const char *category, const char *text)
{
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    if (!text) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    channel_push_mark(cam->sink.channel, MARKS_OF_GAME, os_now_ns(), category ? category : "", text, strlen(text));
    return CRASHCAM_OK;
}

crashcam_result crashcam_set_tag(crashcam *cam, const char *key, const char *value)
{
    return sink_active(cam) ? tables_set_tag(cam->sink.channel, key, value) : CRASHCAM_OFF;
}

crashcam_result crashcam_attach_file(crashcam *cam, const char *path)
{
    return sink_active(cam) ? tables_attach(cam->sink.channel, path) : CRASHCAM_OFF;
}

static void clear_path(char *path, size_t size)
{
    if (path && size > 0) {
        path[0] = '\0';
    }
}

crashcam_result crashcam_save(crashcam *cam, uint32_t timeout_ms, char *path, size_t path_size)
{
    clear_path(path, path_size);
    return sink_active(cam) ? channel_save(cam->sink.channel, timeout_ms, path, path_size) : CRASHCAM_OFF;
}

crashcam_result crashcam_save_with_words(crashcam *cam, const crashcam_words *words, uint32_t timeout_ms,
                                         char *path, size_t path_size)
{
    clear_path(path, path_size);
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    crashcam_words known;
    crashcam_result result = sink_read_struct(&known, sizeof known, sizeof known, words);
    if (result != CRASHCAM_OK || known.reserved) {
        return result != CRASHCAM_OK ? result : CRASHCAM_ERROR_UNKNOWN_FIELD;
    }
    channel_words copy;
    words_set(&copy, WORDS_OF_PERSON, known.title, known.description);
    return channel_save_with_words(cam->sink.channel, &copy, timeout_ms, path, path_size);
}

crashcam_result crashcam_report_crash(crashcam *cam, uint32_t timeout_ms, char *path, size_t path_size)
{
    clear_path(path, path_size);
    _Atomic uint32_t *ticket = registry_borrow(cam);
    if (!ticket) {
        return CRASHCAM_OFF;
    }
    /* The handler that called us may yet report the error of the code that it interrupted. */
    int error = os_last_error();
    uint32_t left_ms = frames_await_in_flight(cam->sink.channel, timeout_ms);
    crashcam_result result = channel_report_crash(cam->sink.channel, cam->sink.member, left_ms, path, path_size);
    os_set_last_error(error);
    registry_give_back(ticket);
    return result;
}

void crashcam_note_fault(crashcam *cam, uint32_t signal_or_exception)
{
    _Atomic uint32_t *ticket = registry_borrow(cam);
    if (ticket) {
        channel_note_fault(cam->sink.channel, cam->sink.member, signal_or_exception);
        registry_give_back(ticket);
    }
}

static void gather_stats(const channel *c, crashcam_stats *stats)
{
    channel_counts counts = channel_read_counts(c);
    channel_status status;
    channel_error games;
    channel_read_status(c, &status);
    stats->state = channel_state(c, &status, os_now_ns());
    stats->frames_presented = channel_presents(c);
    stats->frames_captured = counts.captured_frames;
    stats->frames_dropped = counts.dropped_frames;
    stats->frames_encoded = counts.encoded_frames;
    stats->bytes_encoded = counts.encoded_bytes;
    stats->audio_blocks_dropped = counts.lost_sound;
    stats->marks_dropped = counts.lost_marks;
    stats->marks_cut = counts.shortened_marks;
    stats->reports = status.reports;
    stats->recorder_restarts = channel_restarts(c);
    stats->recorder_pid = status.recorder.pid;
    text_copy(stats->encoder, sizeof stats->encoder, status.encoder);
    bool games_is_newer = channel_read_game_error(c, &games) && games.time_ns > status.error.time_ns;
    text_copy(stats->last_error, sizeof stats->last_error, games_is_newer ? games.text : status.error.text);
}

crashcam_result crashcam_get_stats(const crashcam *cam, crashcam_stats *out)
{
    if (!out) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    if (out->struct_size < offsetof(crashcam_stats, frames_presented) || out->struct_size > SINK_LARGEST_STRUCT) {
        return CRASHCAM_ERROR_STRUCT_SIZE;
    }
    crashcam_stats stats = {.struct_size = out->struct_size};
    if (sink_active(cam)) {
        gather_stats(cam->sink.channel, &stats);
    }
    memset(out, 0, stats.struct_size);
    memcpy(out, &stats, stats.struct_size < sizeof stats ? stats.struct_size : sizeof stats);
    return sink_active(cam) ? CRASHCAM_OK : CRASHCAM_OFF;
}
