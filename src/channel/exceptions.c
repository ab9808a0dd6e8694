/* Keeps the exception of a save or a crash until the recorder makes its report. */
#include "channel/exceptions.h"

#include "channel/layout.h"

#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

static size_t size_with(uint32_t frame_count)
{
    return offsetof(channel_exception, frames) + frame_count * sizeof(channel_frame);
}

static void keep(shared_word *cell, uint32_t salt, const channel_exception *exception)
{
    if (exception) {
        cell_write(cell, salt, exception, size_with(exception->frame_count));
    }
}

void exceptions_keep_for_save(channel *c, uint32_t ticket, const channel_exception *exception)
{
    exceptions_section *section = c->sections[SECTION_EXCEPTIONS];
    if (section) {
        keep(section->saves[ticket % CHANNEL_ANSWERS], ticket, exception);
    }
}

void exceptions_keep_for_crash(channel *c, const channel_exception *exception)
{
    exceptions_section *section = c->sections[SECTION_EXCEPTIONS];
    if (section) {
        /* One process can end several recordings of a `crashcam run`. */
        cell_write(section->crash, 0, NULL, 0);
        keep(section->crash, os_pid(), exception);
    }
}

static bool read_exception(const shared_word *cell, uint32_t salt, channel_exception *out)
{
    size_t size;
    if (!cell_read(cell, salt, out, sizeof *out, &size) || size < size_with(0) ||
        out->frame_count > CRASHCAM_MAX_EXCEPTION_FRAMES || size != size_with(out->frame_count)) {
        return false;
    }
    TERMINATE(out->type);
    TERMINATE(out->message);
    TERMINATE(out->thread_name);
    for (channel_frame *frame = out->frames; frame < out->frames + out->frame_count; frame++) {
        TERMINATE(frame->function);
        TERMINATE(frame->file);
    }
    return true;
}

bool channel_exception_at_save(const channel *c, uint32_t ticket, channel_exception *out)
{
    const exceptions_section *section = c->sections[SECTION_EXCEPTIONS];
    return section && read_exception(section->saves[ticket % CHANNEL_ANSWERS], ticket, out);
}

bool channel_exception_at_crash(const channel *c, uint32_t pid, channel_exception *out)
{
    const exceptions_section *section = c->sections[SECTION_EXCEPTIONS];
    return section && read_exception(section->crash, pid, out);
}
