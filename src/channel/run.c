/* The ends that `crashcam run` reaps, its finish, its timeout, and its catching up with the output. */
#include "channel/run.h"

#include "channel/layout.h"

void channel_push_end(channel *c, const channel_end *end)
{
    queue_push(c->ends.q, end, sizeof *end);
}

bool channel_next_end(channel *c, int64_t now_ns, channel_end *end)
{
    size_t size = 0;
    bool found = queue_pop(&c->ends, now_ns, false, end, &size);
    if (size != sizeof *end) {
        *end = (channel_end){0};
    }
    return found;
}

void channel_write_finish(channel *c, const channel_finish *finish)
{
    board_write(c->shared->finish, finish, sizeof *finish);
}

bool channel_read_finish(const channel *c, channel_finish *finish)
{
    bool whole = board_read(c->shared->finish, finish, sizeof *finish);
    finish->no_frames[sizeof finish->no_frames - 1] = '\0';
    return whole;
}

void channel_write_timeout(channel *c, const channel_timeout *timeout)
{
    timeout_section *section = c->sections[SECTION_TIMEOUT];
    if (section) {
        cell_write(section->timeout, 0, timeout, sizeof *timeout);
    }
}

bool channel_read_timeout(const channel *c, channel_timeout *timeout)
{
    const timeout_section *section = c->sections[SECTION_TIMEOUT];
    bool whole = section && cell_read(section->timeout, 0, timeout, sizeof *timeout, NULL);
    timeout->no_frames[sizeof timeout->no_frames - 1] = '\0';
    return whole;
}

void channel_give_output(channel *c, uint32_t request)
{
    sealed_store(&c->shared->output_given, request);
}

bool channel_output_is_wanted(const channel *c, uint32_t *request)
{
    *request = sealed_load(&c->shared->output_wanted, 0);
    return *request != sealed_load(&c->shared->output_given, 0);
}

void channel_await_output(channel *c, uint32_t timeout_ms)
{
    if (sealed_load(&c->shared->output_given, UINT32_MAX) == UINT32_MAX) {
        return;
    }
    uint32_t request = sealed_increment(&c->shared->output_wanted, 0);
    int64_t deadline_ns = os_now_ns() + timeout_ms * NS_PER_MS;
    while ((int32_t)(sealed_load(&c->shared->output_given, request) - request) < 0 && os_now_ns() < deadline_ns) {
        os_sleep_ms(1);
    }
}
