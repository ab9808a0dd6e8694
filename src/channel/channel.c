/* Makes and opens the channel; its lock, and the waking of the recorder. */
#include "channel/layout.h"

#include <stdlib.h>
#include <string.h>

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/* Returns where the frames end. */
static size_t plan_frames(channel *c)
{
    /* Slots beyond the first few are touched only while the recorder is starting or behind. */
    enum { SLOT_ALIGNMENT = 65536, ROW_ALIGNMENT = 256, FRAME_BUDGET = 24 << 20, FEWEST_SLOTS = 6 };
    const settings *s = &c->settings;
    c->frames.stride = (uint32_t)round_up(s->width, ROW_ALIGNMENT);
    c->frames.slot_bytes = round_up((size_t)c->frames.stride * s->height / 2 * 3, SLOT_ALIGNMENT);
    size_t count = FRAME_BUDGET / c->frames.slot_bytes;
    c->frames.slot_count = count < FEWEST_SLOTS         ? FEWEST_SLOTS
                           : count > CHANNEL_MOST_SLOTS ? CHANNEL_MOST_SLOTS
                                                        : (uint32_t)count;
    c->frames.offset = round_up(sizeof(channel_layout), SLOT_ALIGNMENT);
    /* Encoders read whole vectors and macroblocks, a little past the end of the last frame. */
    return c->frames.offset + c->frames.slot_count * c->frames.slot_bytes + SLOT_ALIGNMENT;
}

static void open_queues(channel *c)
{
    channel_layout *shared = c->shared;
    c->marks[MARKS_OF_GAME] = queue_open((queue){shared->marks, CHANNEL_MARKS, sizeof(channel_mark)});
    c->marks[MARKS_OF_OUTPUT] = queue_open((queue){shared->output, CHANNEL_MARKS, sizeof(channel_mark)});
    c->sound = queue_open((queue){shared->sound, CHANNEL_SOUND_BLOCKS, sizeof(channel_sound)});
    c->messages = queue_open((queue){shared->messages, CHANNEL_MESSAGES, sizeof(channel_message)});
    c->ends = queue_open((queue){shared->ends, CHANNEL_ENDS, sizeof(channel_end)});
}

/* Kept off the stack, which in a game may be a small one. */
typedef struct beginning {
    channel_origin origin;
    uint8_t later_settings[MOST_LATER_SETTINGS];
} beginning;

enum { LATER_SETTINGS = sizeof(settings) - SETTINGS_FIRST_SIZE };
_Static_assert(sizeof(settings) - SETTINGS_FIRST_SIZE <= MOST_LATER_SETTINGS,
               "the settings must fit their section");

static void write_beginning(channel *c, beginning *b)
{
    channel_layout *shared = c->shared;
    channel_status status = {.state = CRASHCAM_STATE_STARTING};
    text_copy(status.id, sizeof status.id, c->settings.id);
    channel_write_status(c, &status);
    channel_write_masks(c, &(channel_masks){0});
    sealed_store(&shared->paused, CHANNEL_NEVER_PAUSED);
    sealed_store(&shared->saves, 0);

    sections_create(c, (char *)shared + plan_frames(c));
    settings_section *section = c->sections[SECTION_SETTINGS];
    cell_write(section->later, 0, (const char *)&c->settings + SETTINGS_FIRST_SIZE, LATER_SETTINGS);
    memcpy(b->origin.settings, &c->settings, SETTINGS_FIRST_SIZE);
    b->origin.owner = c->owner;
    b->origin.started_ns = c->started_ns;
    cell_write(shared->origin, CHANNEL_VERSION, &b->origin, sizeof b->origin);
    shared->version = CHANNEL_VERSION;
    shared->magic = CHANNEL_MAGIC;
}

channel *channel_create(const settings *s, problem *why)
{
    channel *c = calloc(1, sizeof *c);
    beginning *b = c ? malloc(sizeof *b) : NULL;
    if (b) {
        c->settings = *s;
        c->owner = os_this_process();
        c->started_ns = os_now_ns();
        c->memory =
            (s->launched ? os_shared_create_reachable : os_shared_create)(plan_frames(c) + sections_size());
    }
    if (!b || !c->memory) {
        problem_set_os(why, "cannot make the shared memory for the frames");
        free(b);
        free(c);
        return NULL;
    }
    c->shared = os_shared_memory(c->memory);
    open_queues(c);
    write_beginning(c, b);
    free(b);
    return c;
}

static bool read_origin(channel *c, beginning *b, size_t size)
{
    if (size < sizeof(channel_layout) ||
        !cell_read(c->shared->origin, CHANNEL_VERSION, &b->origin, sizeof b->origin, NULL)) {
        return false;
    }
    memcpy(&c->settings, b->origin.settings, SETTINGS_FIRST_SIZE);
    c->owner = b->origin.owner;
    c->started_ns = b->origin.started_ns;
    return settings_check(&c->settings) == CRASHCAM_OK && id_is_valid(c->settings.id) && plan_frames(c) <= size;
}

/* An older owner wrote fewer of them, or none, and zero is the default of each. */
static bool read_later_settings(channel *c, beginning *b)
{
    const settings_section *section = c->sections[SECTION_SETTINGS];
    size_t size = 0;
    if (section && !cell_read(section->later, 0, b->later_settings, sizeof b->later_settings, &size)) {
        return false;
    }
    memcpy((char *)&c->settings + SETTINGS_FIRST_SIZE, b->later_settings,
           size < LATER_SETTINGS ? size : LATER_SETTINGS);
    return settings_check(&c->settings) == CRASHCAM_OK;
}

static bool read_beginning(channel *c, beginning *b, problem *why)
{
    size_t size = os_shared_size(c->memory);
    c->shared = os_shared_memory(c->memory);
    if (size >= 2 * sizeof(shared_word) && c->shared->magic == CHANNEL_MAGIC &&
        c->shared->version != CHANNEL_VERSION) {
        return problem_set(why, "the recording was started by another version of crashcam than " CRASHCAM_VERSION);
    }
    bool whole = read_origin(c, b, size);
    if (whole) {
        size_t frames_end = plan_frames(c);
        sections_find(c, (char *)c->shared + frames_end, size - frames_end);
        open_queues(c);
    }
    return (whole && read_later_settings(c, b)) || problem_set(why, "the recording's shared memory is damaged");
}

channel *channel_from_memory(os_shared *memory, problem *why)
{
    channel *c = calloc(1, sizeof *c);
    beginning *b = c ? malloc(sizeof *b) : NULL;
    if (b) {
        c->memory = memory;
    }
    bool opened = b ? read_beginning(c, b, why) : problem_set(why, "cannot open the recording: out of memory");
    free(b);
    if (!opened) {
        os_shared_close(memory);
        free(c);
        return NULL;
    }
    return c;
}

channel *channel_open(const char *name, problem *why)
{
    os_shared *memory = os_shared_open(name);
    if (!memory) {
        problem_set_os(why, "cannot open the recording's shared memory (%s)", name);
        return NULL;
    }
    return channel_from_memory(memory, why);
}

void channel_close(channel *c)
{
    if (c) {
        os_shared_close(c->memory);
        free(c);
    }
}

const settings *channel_settings(const channel *c)
{
    return &c->settings;
}

os_process channel_owner(const channel *c)
{
    return c->owner;
}

int64_t channel_started_ns(const channel *c)
{
    return c->started_ns;
}

os_shared *channel_memory(const channel *c)
{
    return c->memory;
}

bool channel_is_older(const channel *c)
{
    bool lacks_one = false;
    for (size_t kind = 0; kind < SECTION_KINDS; kind++) {
        lacks_one = lacks_one || !c->sections[kind];
    }
    return lacks_one;
}

bool channel_try_lock(channel *c, channel_key *key)
{
    const int64_t patience_ns = 250 * NS_PER_MS;
    /* Odd while held, and new with each taker, so that a busy lock is not taken for an abandoned one. */
    uint64_t seen = atomic_load(&c->shared->lock);
    uint32_t turn = unseal(seen, 0);
    if (turn & 1) {
        int64_t now_ns = os_now_ns();
        *key = turn == key->turn ? *key : (channel_key){turn, now_ns};
        if (now_ns - key->since_ns < patience_ns) {
            return false;
        }
    }
    *key = (channel_key){(turn + 2) | 1, 0};
    if (!atomic_compare_exchange_strong(&c->shared->lock, &seen, seal(key->turn))) {
        key->turn = 0;
    }
    return key->turn != 0;
}

channel_key channel_lock(channel *c)
{
    enum { SPINS = 50 };
    channel_key key = {0};
    for (uint32_t tries = 0; !channel_try_lock(c, &key); tries++) {
        if (tries > SPINS) {
            os_thread_yield();
        }
    }
    return key;
}

void channel_unlock(channel *c, channel_key key)
{
    uint64_t ours = seal(key.turn);
    atomic_compare_exchange_strong(&c->shared->lock, &ours, seal(key.turn - 1));
}

void channel_wake(channel *c)
{
    os_shared_wake(c->memory, &c->shared->bell);
}

uint32_t channel_wake_count(const channel *c)
{
    return atomic_load(&c->shared->bell);
}

void channel_wait(channel *c, uint32_t seen, uint32_t timeout_ms)
{
    os_shared_wait(c->memory, &c->shared->bell, seen, timeout_ms);
}
