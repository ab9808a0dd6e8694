/* The queues of input, and the picture that the pointer is over. */
#include "channel/input.h"

#include "channel/layout.h"

static input_section *section_of(const channel *c)
{
    return c->sections[SECTION_INPUT];
}

static queue queue_of(input_section *section, input_queue which)
{
    return (queue){section->queues[which], CHANNEL_INPUTS, sizeof(input_event)};
}

bool channel_takes_input(const channel *c)
{
    return section_of(c) != NULL;
}

void channel_push_input(channel *c, const input_event *event)
{
    if (section_of(c)) {
        queue_push(queue_of(section_of(c), input_is_motion(event->kind) ? INPUT_MOTION : INPUT_PRESSES), event,
                   sizeof *event);
    }
}

void channel_note_input_source(channel *c, input_source source, uint32_t pid)
{
    if (section_of(c) && channel_input_source(c, source) != pid) {
        sealed_store(&section_of(c)->sources[source], pid);
    }
}

uint32_t channel_input_source(const channel *c, input_source source)
{
    return section_of(c) ? sealed_load(&section_of(c)->sources[source], 0) : 0;
}

bool channel_claim_hotkey(channel *c, int64_t now_ns)
{
    const uint64_t bounce_ns = 250 * NS_PER_MS;
    return section_of(c) &&
           (uint64_t)now_ns - atomic_exchange(&section_of(c)->hotkey_ns, (uint64_t)now_ns) >= bounce_ns;
}

static size_t picture_bytes(uint32_t mask_count)
{
    return offsetof(channel_picture, masks) + mask_count * sizeof(crashcam_rect);
}

/* As a board, but of any length: this is written with each frame, and most have no masks. */
void channel_write_picture(channel *c, const channel_picture *picture)
{
    input_section *section = section_of(c);
    if (section) {
        uint64_t edition = atomic_load(&section->picture_edition) + 1;
        cell_write(section->pictures[edition & 1], edition, picture, picture_bytes(picture->mask_count));
        atomic_store_explicit(&section->picture_edition, edition, memory_order_release);
    }
}

bool channel_read_picture(const channel *c, channel_picture *picture)
{
    input_section *section = section_of(c);
    uint64_t edition = section ? atomic_load(&section->picture_edition) : 0;
    size_t size;
    return edition && cell_read(section->pictures[edition & 1], edition, picture, sizeof *picture, &size) &&
           size >= picture_bytes(0) && picture->mask_count <= CRASHCAM_MAX_MASKS &&
           size == picture_bytes(picture->mask_count);
}

bool channel_open_input(channel *c)
{
    for (int which = 0; section_of(c) && which < INPUT_QUEUES; which++) {
        c->inputs[which] = queue_open(queue_of(section_of(c), (input_queue)which));
    }
    return c->inputs[INPUT_PRESSES].next != 0;
}

void channel_fence_input(channel *c)
{
    for (int which = 0; which < INPUT_QUEUES && c->inputs[which].q.words; which++) {
        queue_fence(&c->inputs[which]);
    }
}

bool channel_next_input(channel *c, input_queue which, int64_t now_ns, bool hurry, input_event *event, bool *lost)
{
    queue_reader *q = &c->inputs[which];
    size_t size;
    bool found = false;
    while (!found && q->q.words && queue_pop(q, now_ns, hurry, event, &size)) {
        found = size == sizeof *event && input_event_is_valid(event);
        q->lost += !found;
    }
    *lost = q->lost > 0;
    q->lost = 0;
    return found;
}
