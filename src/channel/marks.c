/* The queues of marks and of lines of output. */
#include "channel/marks.h"

#include "channel/layout.h"

#include <string.h>

void channel_push_mark(channel *c, mark_source source, int64_t time_ns, const char *category, const char *text,
                       size_t length)
{
    channel_mark mark;
    mark.time_ns = time_ns;
    bool whole = text_copy_utf8(mark.text, CRASHCAM_MAX_MARK_CATEGORY + 1, category, strlen(category));
    char *body = mark.text + strlen(mark.text) + 1;
    if (!text_copy_utf8(body, CRASHCAM_MAX_MARK_TEXT + 1, text, length) || !whole) {
        atomic_fetch_add_explicit(&c->shared->shortened_marks, 1, memory_order_relaxed);
    }
    queue_push(c->marks[source].q, &mark, (size_t)(body + strlen(body) - (char *)&mark));
}

void channel_fence_marks(channel *c)
{
    for (size_t source = 0; source < MARK_SOURCES; source++) {
        queue_fence(&c->marks[source]);
    }
}

bool channel_next_mark(channel *c, mark_source source, int64_t now_ns, bool hurry, channel_mark *mark,
                       size_t *size)
{
    const size_t text_at = offsetof(channel_mark, text);
    size_t length = 0;
    bool found = queue_pop(&c->marks[source], now_ns, hurry, mark, &length);
    queue_count_lost(&c->marks[source], &c->shared->lost_marks);
    *size = found && length > text_at && memchr(mark->text, '\0', length - text_at) ? length - text_at : 0;
    return found;
}
