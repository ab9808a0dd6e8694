/* One short list under one lock. A game has a handful of these objects, and the lock is never held across a call.
 */
#include "hooks/vulkan/records.h"

#include "os/os.h"

#include <stdlib.h>

static record *first;
static atomic_bool locked;

static void lock(void)
{
    /* Yielding alone would not let a thread of lower priority finish. */
    for (uint32_t tries = 0; atomic_exchange(&locked, true); tries++) {
        if (tries < 1000) {
            os_thread_yield();
        } else {
            os_sleep_ms(1);
        }
    }
}

static void unlock(void)
{
    locked = false;
}

static record **link_to(record_kind kind, const void *parent, uint64_t key)
{
    record **link = &first;
    while (*link && ((*link)->key != key || (*link)->kind != kind || (*link)->parent != parent)) {
        link = &(*link)->next;
    }
    return link;
}

void records_add(void *added, record_kind kind, const void *parent, uint64_t key)
{
    lock();
    *(record *)added = (record){first, kind, parent, key};
    first = added;
    unlock();
}

void *records_find(record_kind kind, const void *parent, uint64_t key)
{
    lock();
    record *found = *link_to(kind, parent, key);
    unlock();
    return found;
}

void *records_take(record_kind kind, const void *parent, uint64_t key)
{
    lock();
    record **link = link_to(kind, parent, key);
    record *found = *link;
    if (found) {
        *link = found->next;
    }
    unlock();
    return found;
}

void records_free(void *taken)
{
    lock();
    for (record **link = &first; taken && *link;) {
        record *child = *link;
        if (child->parent == taken) {
            *link = child->next;
            free(child);
        } else {
            link = &child->next;
        }
    }
    unlock();
    free(taken);
}
