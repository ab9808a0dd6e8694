/* The backends' messages, their last error and the GPU's name, on their way into the channel. */
#include "sink/state.h"

#include <string.h>

/* Another thread has the notes only for the length of a copy, so this tries more than once; but it may have been
 * preempted, so not for long. */
static bool try_enter(sink_notes *notes)
{
    enum { TRIES = 200 };
    for (int i = 0; i < TRIES; i++) {
        if (!atomic_exchange(&notes->busy, true)) {
            return true;
        }
    }
    return false;
}

static void write_and_leave(sink_notes *notes, channel *c)
{
    if ((notes->has_error || notes->has_gpu) && channel_try_lock(c, &notes->key)) {
        if (notes->has_error) {
            channel_write_game_error(c, &notes->error);
        }
        if (notes->has_gpu) {
            channel_write_gpu(c, &notes->gpu);
        }
        channel_unlock(c, notes->key);
        notes->has_error = notes->has_gpu = false;
    }
    notes->waiting = notes->has_error || notes->has_gpu;
    notes->busy = false;
}

void notes_write(sink_notes *notes, channel *c)
{
    if (try_enter(notes)) {
        write_and_leave(notes, c);
    }
}

void sink_set_gpu(crashcam *cam, uint32_t vendor_id, const char *name)
{
    sink_state *sink = sink_of(cam);
    channel_gpu gpu = {.vendor_id = vendor_id};
    text_copy_utf8(gpu.name, sizeof gpu.name, name, name ? strlen(name) : 0);
    if (try_enter(&sink->notes)) {
        sink->notes.gpu = gpu;
        sink->notes.has_gpu = true;
        write_and_leave(&sink->notes, sink->channel);
    }
}

/* False if it repeats the last one. */
static bool note_error(sink_notes *notes, channel *c, const char *text)
{
    channel_error error;
    bool is_new = channel_make_game_error(c, text, &error);
    if (try_enter(notes)) {
        is_new = notes->has_error ? strcmp(notes->error.text, error.text) != 0 : is_new;
        if (is_new) {
            notes->error = error;
            notes->has_error = true;
        }
        write_and_leave(notes, c);
    }
    return is_new;
}

void sink_log(crashcam *cam, uint32_t level, const char *format, ...)
{
    sink_state *sink = sink_of(cam);
    char text[sizeof(channel_error)];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    if (level != CRASHCAM_LOG_ERROR || note_error(&sink->notes, sink->channel, text)) {
        channel_say(sink->channel, level, NULL, text);
    }
}
