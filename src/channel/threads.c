/* The threads that members have named. */
#include "channel/threads.h"

#include "channel/layout.h"
#include "os/thread_number.h"

void channel_note_thread(channel *c, uint32_t member, thread_part part)
{
    threads_section *section = c->sections[SECTION_THREADS];
    uint64_t number = os_thread_number();
    if (section) {
        cell_write(section->threads[member][part], os_pid(), &number, sizeof number);
    }
}

uint64_t channel_thread(const channel *c, uint32_t pid, thread_part part)
{
    const threads_section *section = c->sections[SECTION_THREADS];
    uint64_t found = 0;
    for (uint32_t member = 0; section && member < CHANNEL_MEMBERS; member++) {
        uint64_t number;
        /* A process can be a member twice: through a hook, which has yielded, and then by itself. */
        if (cell_read(section->threads[member][part], pid, &number, sizeof number, NULL)) {
            found = number;
        }
    }
    return found;
}
