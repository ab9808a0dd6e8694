/* What the game's side has to say: a message for the owner's callback and, for an error, the stats' last one. */
#ifndef CRASHCAM_CHANNEL_LOG_H
#define CRASHCAM_CHANNEL_LOG_H

#include "channel/channel.h"

/* An error that repeats the last one is not said again, so a fault on every frame does not flood the log. */
void channel_log(channel *c, uint32_t level, const char *format, ...) PRINTF_LIKE(3, 4);
void channel_vlog(channel *c, uint32_t level, const char *format, va_list arguments) PRINTF_LIKE(3, 0);

#endif
