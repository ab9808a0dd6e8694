/* `crashcam run --save-on-log`: asks for a report when a line of the game's output matches a pattern. */
#ifndef CRASHCAM_CLI_LOG_TRIGGER_H
#define CRASHCAM_CLI_LOG_TRIGGER_H

#include "channel/channel.h"

enum { LOG_TRIGGER_MOST_PATTERNS = 16, LOG_TRIGGER_LINE_BYTES = 4096 };

typedef struct log_trigger log_trigger;

/* Null for a pattern that is wrong. */
log_trigger *log_trigger_create(const char *const *patterns, size_t count, problem *why);
bool log_trigger_start(log_trigger *t, channel *c);

/* The rest accept null. */

/* Never waits for a pattern. `text` need not be terminated or valid. */
void log_trigger_take(log_trigger *t, const char *text, size_t length);
/* How many lines it has taken, and whether it has dealt with so many. */
uint64_t log_trigger_taken(log_trigger *t);
bool log_trigger_has_done(log_trigger *t, uint64_t lines);
/* Says which lines it missed. From then on it leaves the channel alone, even if it is stuck in a pattern. */
void log_trigger_destroy(log_trigger *t);

#endif
