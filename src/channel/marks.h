/* Marks and lines of output on their way to the recorder. When a queue is full its oldest entry is lost. */
#ifndef CRASHCAM_CHANNEL_MARKS_H
#define CRASHCAM_CHANNEL_MARKS_H

#include "channel/channel.h"

enum { CHANNEL_MARKS = 1024 }; /* in each queue */

typedef enum mark_source { MARKS_OF_GAME, MARKS_OF_OUTPUT, MARK_SOURCES } mark_source;

/* Sent only as far as its text goes. */
typedef struct channel_mark {
    int64_t time_ns;
    char text[CRASHCAM_MAX_MARK_CATEGORY + 1 + CRASHCAM_MAX_MARK_TEXT + 7]; /* category, NUL, text */
} channel_mark;

/* `text` need not be terminated or valid. */
void channel_push_mark(channel *c, mark_source source, int64_t time_ns, const char *category, const char *text,
                       size_t length);

/* Until the next call, only the marks pushed by now can be taken. */
void channel_fence_marks(channel *c);
/* `size` is that of `mark->text`, or 0 for a broken mark. One that is still being written holds up those behind it
 * for a moment, unless `hurry` says that its writer is probably dead. */
bool channel_next_mark(channel *c, mark_source source, int64_t now_ns, bool hurry, channel_mark *mark,
                       size_t *size);

#endif
