/* Messages from any process to the recording's owner, and the last error of the game's side. */
#ifndef CRASHCAM_CHANNEL_LOG_H
#define CRASHCAM_CHANNEL_LOG_H

#include "channel/channel.h"

enum { CHANNEL_MESSAGES = 64, CHANNEL_FOLDER_SIZE = 72 };

typedef struct channel_message {
    uint32_t level;                   /* CRASHCAM_LOG_* */
    char folder[CHANNEL_FOLDER_SIZE]; /* the report that it tells of, or empty */
    char text[516];
} channel_message;

typedef struct channel_error {
    int64_t time_ns;
    char text[512];
} channel_error;

/* For the owner's log callback. `folder` may be null. */
void channel_say(channel *c, uint32_t level, const char *folder, const char *text);
bool channel_next_message(channel *c, channel_message *message);
/* One line. A report is named by its clip's path under `directory`, or by its folder's if the level is not info.
 */
void channel_spell_message(const channel_message *message, const char *directory, char *out, size_t size);

/* From the game's side: a message, and for an error the stats' last one too. An error that repeats the last one is
 * not said again, so a fault on every frame does not flood the log. An error waits for the channel's lock. */
void channel_log(channel *c, uint32_t level, const char *format, ...) PRINTF_LIKE(3, 4);
/* Its two steps, for a caller that must not wait. The first is false if the text repeats the last error; the
 * second needs the channel's lock. */
bool channel_make_game_error(const channel *c, const char *text, channel_error *error);
void channel_write_game_error(channel *c, const channel_error *error);
/* False, with an empty text, if there is none. */
bool channel_read_game_error(const channel *c, channel_error *error);

#endif
