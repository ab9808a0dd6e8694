/* The game's presents, its followed window and its GPU. */
#include "channel/presents.h"

#include "channel/layout.h"

uint64_t channel_presents(const channel *c)
{
    return atomic_load_explicit(&c->shared->presents, memory_order_acquire);
}

/* With one writer this needs no locked instruction. */
uint64_t channel_count_present(channel *c, int64_t now_ns)
{
    channel_layout *shared = c->shared;
    uint64_t number = atomic_load_explicit(&shared->presents, memory_order_relaxed) + 1;
    atomic_store_explicit(&shared->present_ns[number % CHANNEL_PRESENTS], (uint64_t)now_ns, memory_order_relaxed);
    atomic_store_explicit(&shared->presents, number, memory_order_release);
    return number;
}

int64_t channel_present_ns(const channel *c, uint64_t number)
{
    return (int64_t)atomic_load(&c->shared->present_ns[number % CHANNEL_PRESENTS]);
}

int64_t channel_last_present_ns(const channel *c)
{
    return channel_present_ns(c, channel_presents(c));
}

uint64_t channel_presents_stored(const channel *c)
{
    return atomic_load(&c->shared->presents_read);
}

void channel_set_presents_stored(channel *c, uint64_t number)
{
    atomic_store(&c->shared->presents_read, number);
}

void channel_count_heartbeat(channel *c)
{
    atomic_fetch_add_explicit(&c->shared->heartbeats, 1, memory_order_relaxed);
}

uint64_t channel_heartbeats(const channel *c)
{
    return atomic_load(&c->shared->heartbeats);
}

void channel_note_blind_swap(channel *c, uint32_t member, uint32_t pid)
{
    swaps_section *section = c->sections[SECTION_SWAPS];
    if (section) {
        sealed_store(&section->waiting[member], pid);
    }
}

bool channel_is_in_blind_swap(const channel *c, uint32_t pid)
{
    const swaps_section *section = c->sections[SECTION_SWAPS];
    bool found = false;
    for (uint32_t member = 0; section && pid && member < CHANNEL_MEMBERS; member++) {
        found = found || sealed_load(&section->waiting[member], 0) == pid;
    }
    return found;
}

uint64_t channel_followed_edition(const channel *c)
{
    return board_edition(c->shared->followed);
}

bool channel_read_followed(const channel *c, followed_window *window)
{
    if (!board_read(c->shared->followed, window, sizeof *window) || window->member >= CHANNEL_MEMBERS) {
        *window = (followed_window){.member = CHANNEL_MEMBERS};
        return false;
    }
    return true;
}

void channel_write_followed(channel *c, const followed_window *window)
{
    board_write(c->shared->followed, window, sizeof *window);
}

bool channel_read_gpu(const channel *c, channel_gpu *gpu)
{
    bool whole = board_read(c->shared->gpu, gpu, sizeof *gpu);
    gpu->name[sizeof gpu->name - 1] = '\0';
    gpu->vendor_id = whole ? gpu->vendor_id : 0;
    return whole;
}

void channel_write_gpu(channel *c, const channel_gpu *gpu)
{
    board_write(c->shared->gpu, gpu, sizeof *gpu);
}
