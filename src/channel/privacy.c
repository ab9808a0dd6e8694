/* The words and boards of masks, pause, discard and consent. */
#include "channel/privacy.h"

#include "channel/layout.h"

bool channel_read_masks(const channel *c, channel_masks *masks)
{
    return board_read(c->shared->masks, masks, sizeof *masks);
}

void channel_write_masks(channel *c, const channel_masks *masks)
{
    board_write(c->shared->masks, masks, sizeof *masks);
}

void channel_pause(channel *c)
{
    sealed_store(&c->shared->paused, CHANNEL_PAUSED);
}

void channel_resume(channel *c, uint64_t first_present)
{
    uint64_t seen = atomic_load(&c->shared->paused);
    uint32_t first = (uint32_t)first_present;
    first = first == CHANNEL_PAUSED || first == CHANNEL_NEVER_PAUSED ? 1 : first;
    if (unseal(seen, CHANNEL_PAUSED) == CHANNEL_PAUSED) {
        atomic_compare_exchange_strong(&c->shared->paused, &seen, seal(first));
    }
}

bool channel_is_paused(const channel *c, uint64_t present)
{
    /* The pause's end is compared modulo 2^32, and only while it is near. */
    enum { FARTHEST_END = 16 };
    uint32_t paused = sealed_load(&c->shared->paused, CHANNEL_PAUSED);
    return paused == CHANNEL_PAUSED ||
           (paused != CHANNEL_NEVER_PAUSED && paused - (uint32_t)present - 1 < FARTHEST_END);
}

pause_history channel_pause_history(const channel *c)
{
    uint32_t paused = sealed_load(&c->shared->paused, CHANNEL_NEVER_PAUSED);
    return paused == CHANNEL_NEVER_PAUSED ? PAUSE_NEVER : paused == CHANNEL_PAUSED ? PAUSE_NOW : PAUSE_ENDED;
}

int64_t channel_discard(channel *c)
{
    channel_key key = channel_lock(c);
    int64_t now_ns = os_now_ns();
    board_write(c->shared->discarded_ns, &now_ns, sizeof now_ns);
    channel_unlock(c, key);
    channel_wake(c);
    return now_ns;
}

static int64_t read_time(const shared_word *board)
{
    int64_t time_ns;
    return board_read(board, &time_ns, sizeof time_ns) ? time_ns : 0;
}

int64_t channel_discarded_ns(const channel *c)
{
    return read_time(c->shared->discarded_ns);
}

int64_t channel_wiped_ns(const channel *c)
{
    return read_time(c->shared->wiped_ns);
}

void channel_set_wiped_ns(channel *c, int64_t discarded_ns)
{
    board_write(c->shared->wiped_ns, &discarded_ns, sizeof discarded_ns);
}

enum { NOT_STORED = 2 };

void channel_set_upload_allowed(channel *c, bool allowed, bool stored)
{
    consent_section *section = c->sections[SECTION_CONSENT];
    if (section) {
        sealed_store(&section->stored, stored ? allowed : NOT_STORED);
    }
    sealed_store(&c->shared->upload_allowed, allowed);
}

bool channel_upload_allowed(const channel *c, bool if_broken)
{
    return sealed_load(&c->shared->upload_allowed, if_broken) != 0;
}

bool channel_consent_is_stored(const channel *c, bool allowed)
{
    const consent_section *section = c->sections[SECTION_CONSENT];
    return section && sealed_load(&section->stored, NOT_STORED) == allowed;
}
