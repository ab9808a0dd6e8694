/* The call that reports an exception of a script or a managed language. */
#include "client/client.h"

#include "channel/requests.h"
#include "os/thread_number.h"

#include <stdlib.h>
#include <string.h>

static void copy_text(char *out, size_t size, const char *text)
{
    text_copy_utf8(out, size, text, text ? strlen(text) : 0);
}

/* Either slash, whatever the system: a script's paths are those of the machine that built it. */
static const char *without_directory(const char *path)
{
    for (const char *c = path; c && *c; c++) {
        path = *c == '/' || *c == '\\' ? c + 1 : path;
    }
    return path;
}

/* `out` is zeroed. */
static crashcam_result copy_exception(const crashcam_exception *given, channel_exception *out)
{
    if (!given->type || !given->type[0] || (given->frame_count && !given->frames)) {
        return CRASHCAM_ERROR_ARGUMENT;
    }
    out->thread = os_thread_number();
    out->frame_count =
        given->frame_count < COUNT_OF(out->frames) ? given->frame_count : (uint32_t)COUNT_OF(out->frames);
    out->dropped_frames = given->frame_count - out->frame_count;
    copy_text(out->type, sizeof out->type, given->type);
    copy_text(out->message, sizeof out->message, given->message);
    copy_text(out->thread_name, sizeof out->thread_name, given->thread_name);
    uint32_t reserved = given->reserved;
    for (uint32_t i = 0; i < out->frame_count; i++) {
        channel_frame *frame = &out->frames[i];
        copy_text(frame->function, sizeof frame->function, given->frames[i].function);
        copy_text(frame->file, sizeof frame->file, without_directory(given->frames[i].file));
        frame->line = given->frames[i].line;
        reserved |= given->frames[i].reserved;
    }
    return reserved ? CRASHCAM_ERROR_UNKNOWN_FIELD : CRASHCAM_OK;
}

static uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * UINT64_C(0x100000001b3);
    }
    return hash;
}

/* A script that throws on every frame would otherwise push every other report out of the directory. */
static bool is_a_repeat(crashcam *cam, const channel_exception *exception)
{
    channel *c = cam->sink.channel;
    uint64_t hash = hash_bytes(hash_bytes(1, exception->type, sizeof exception->type), exception->frames,
                               exception->frame_count * sizeof *exception->frames);
    int64_t now_ns = os_now_ns();
    size_t oldest = 0;
    bool repeats = false;
    channel_key key = channel_lock(c);
    for (size_t i = 0; i < COUNT_OF(cam->recent_exceptions); i++) {
        int64_t time_ns = cam->recent_exceptions[i].time_ns;
        repeats = repeats || (cam->recent_exceptions[i].hash == hash &&
                              now_ns - time_ns < channel_settings(c)->window_ms * NS_PER_MS);
        oldest = time_ns < cam->recent_exceptions[oldest].time_ns ? i : oldest;
    }
    if (!repeats) {
        cam->recent_exceptions[oldest].hash = hash;
        cam->recent_exceptions[oldest].time_ns = now_ns;
    }
    channel_unlock(c, key);
    return repeats;
}

crashcam_result crashcam_report_exception(crashcam *cam, const crashcam_exception *exception, uint32_t timeout_ms,
                                          char *path, size_t path_size)
{
    if (path && path_size > 0) {
        path[0] = '\0';
    }
    if (!sink_active(cam)) {
        return CRASHCAM_OFF;
    }
    crashcam_exception known;
    crashcam_result result = sink_read_struct(&known, sizeof known, sizeof known, exception);
    if (result != CRASHCAM_OK) {
        return result;
    }
    channel_exception *copy = calloc(1, sizeof *copy);
    if (!copy) {
        /* An OutOfMemoryException must not lose its clip. */
        return known.fatal ? crashcam_report_crash(cam, timeout_ms, path, path_size)
                           : CRASHCAM_ERROR_OUT_OF_MEMORY;
    }
    result = copy_exception(&known, copy);
    if (result == CRASHCAM_OK && (known.fatal || !is_a_repeat(cam, copy))) {
        result = channel_report_exception(cam->sink.channel, cam->sink.member, copy, known.fatal, timeout_ms, path,
                                          path_size);
    }
    free(copy);
    return result;
}
