/* Which of a member's threads plays which part, for the stacks of a report. */
#ifndef CRASHCAM_CHANNEL_THREADS_H
#define CRASHCAM_CHANNEL_THREADS_H

#include "channel/channel.h"

typedef enum thread_part { THREAD_PRESENTS, THREAD_REPORTS_CRASH, THREAD_PARTS } thread_part;

/* Names the calling thread. Async-signal-safe. */
void channel_note_thread(channel *c, uint32_t member, thread_part part);
/* Its os_thread_number, or 0 if the member with this pid named none. */
uint64_t channel_thread(const channel *c, uint32_t pid, thread_part part);

#endif
