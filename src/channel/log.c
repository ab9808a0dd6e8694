/* The game's side of the log. */
#include "channel/log.h"

#include <string.h>

void channel_vlog(channel *c, uint32_t level, const char *format, va_list arguments)
{
    char text[sizeof(channel_error)];
    text_vformat(text, sizeof text, format, arguments);
    if (level == CRASHCAM_LOG_ERROR) {
        channel_error error = {.time_ns = os_now_ns()};
        channel_error last;
        text_copy_utf8(error.text, sizeof error.text, text, strlen(text));
        if (channel_read_game_error(c, &last) && strcmp(last.text, error.text) == 0) {
            return;
        }
        channel_key held = channel_lock(c);
        board_write(c->shared->game_error, &error, sizeof error);
        channel_unlock(c, held);
    }
    channel_say(c, level, NULL, text);
}

void channel_log(channel *c, uint32_t level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    channel_vlog(c, level, format, arguments);
    va_end(arguments);
}
