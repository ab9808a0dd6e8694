/* Messages to the recording's owner, and the last error of the game's side. */
#include "channel/log.h"

#include "channel/layout.h"
#include "store/paths.h"

#include <string.h>

void channel_say(channel *c, uint32_t level, const char *folder, const char *text)
{
    channel_message message = {.level = level};
    text_copy(message.folder, sizeof message.folder, folder);
    text_copy_utf8(message.text, sizeof message.text, text, strlen(text));
    queue_push(c->messages.q, &message, sizeof message);
}

bool channel_next_message(channel *c, channel_message *message)
{
    size_t size;
    if (!queue_pop(&c->messages, os_now_ns(), false, message, &size) || size != sizeof *message) {
        return false;
    }
    message->folder[sizeof message->folder - 1] = '\0';
    message->text[sizeof message->text - 1] = '\0';
    return true;
}

void channel_spell_message(const channel_message *message, const char *directory, char *out, size_t size)
{
    if (!message->folder[0]) {
        text_copy(out, size, message->text);
        return;
    }
    text_format(out, size, "%s: %s%s" REPORT_FOLDERS "/%s%s", message->text, directory,
                text_ends_with(directory, "/") ? "" : "/", message->folder,
                message->level == CRASHCAM_LOG_INFO ? "/" REPORT_CLIP : "");
}

bool channel_make_game_error(const channel *c, const char *text, channel_error *error)
{
    channel_error last;
    *error = (channel_error){.time_ns = os_now_ns()};
    text_copy_utf8(error->text, sizeof error->text, text, strlen(text));
    return !channel_read_game_error(c, &last) || strcmp(last.text, error->text) != 0;
}

void channel_write_game_error(channel *c, const channel_error *error)
{
    board_write(c->shared->game_error, error, sizeof *error);
}

void channel_log(channel *c, uint32_t level, const char *format, ...)
{
    char text[sizeof(channel_error)];
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, sizeof text, format, arguments);
    va_end(arguments);
    if (level == CRASHCAM_LOG_ERROR) {
        channel_error error;
        if (!channel_make_game_error(c, text, &error)) {
            return;
        }
        channel_key held = channel_lock(c);
        channel_write_game_error(c, &error);
        channel_unlock(c, held);
    }
    channel_say(c, level, NULL, text);
}

bool channel_read_game_error(const channel *c, channel_error *error)
{
    bool whole = board_read(c->shared->game_error, error, sizeof *error);
    error->text[whole ? sizeof error->text - 1 : 0] = '\0';
    return whole;
}
