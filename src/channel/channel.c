/* Makes and opens the channel, and holds the small exchanges that several rooms share. */
#include "channel/channel.h"

#include "store/paths.h"

#include <stdlib.h>
#include <string.h>

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

/* Returns the size of the whole channel. */
static size_t plan_frames(channel *c)
{
    /* Slots beyond the first few are touched only while the recorder is starting or behind. */
    enum { SLOT_ALIGNMENT = 65536, ROW_ALIGNMENT = 256, FRAME_BUDGET = 24 << 20, FEWEST_SLOTS = 6 };
    const settings *s = &c->origin.settings;
    c->stride = (uint32_t)round_up(s->width, ROW_ALIGNMENT);
    c->slot_bytes = round_up((size_t)c->stride * s->height / 2 * 3, SLOT_ALIGNMENT);
    size_t count = FRAME_BUDGET / c->slot_bytes;
    c->slot_count = count < FEWEST_SLOTS         ? FEWEST_SLOTS
                    : count > CHANNEL_MOST_SLOTS ? CHANNEL_MOST_SLOTS
                                                 : (uint32_t)count;
    c->slots_offset = round_up(sizeof(channel_layout), SLOT_ALIGNMENT);
    /* Encoders read whole vectors and macroblocks, a little past the end of the last frame. */
    return c->slots_offset + c->slot_count * c->slot_bytes + SLOT_ALIGNMENT;
}

static void find_queues(channel *c)
{
    channel_layout *shared = c->shared;
    c->marks = (queue){shared->marks, CHANNEL_MARKS, sizeof(channel_mark)};
    c->output = (queue){shared->output, CHANNEL_MARKS, sizeof(channel_mark)};
    c->sound = (queue){shared->sound, CHANNEL_SOUND_BLOCKS, sizeof(channel_sound)};
    c->messages = (queue){shared->messages, CHANNEL_MESSAGES, sizeof(channel_message)};
    c->ends = (queue){shared->ends, CHANNEL_ENDS, sizeof(channel_end)};
}

static void write_beginning(channel *c)
{
    channel_layout *shared = c->shared;
    channel_status status = {.state = CRASHCAM_STATE_STARTING};
    text_copy(status.id, sizeof status.id, c->origin.settings.id);
    board_write(shared->status, &status, sizeof status);
    board_write(shared->masks, &(channel_masks){0}, sizeof(channel_masks));
    sealed_store(&shared->paused, CHANNEL_NEVER_PAUSED);
    sealed_store(&shared->saves, 0);
    cell_write(shared->origin, CHANNEL_VERSION, &c->origin, sizeof c->origin);
    shared->version = CHANNEL_VERSION;
    shared->magic = CHANNEL_MAGIC;
}

channel *channel_create(const settings *s, problem *why)
{
    channel *c = calloc(1, sizeof *c);
    if (c) {
        c->origin.settings = *s;
        c->origin.owner = os_this_process();
        c->origin.started_ns = os_now_ns();
        c->memory = (s->launched ? os_shared_create_reachable : os_shared_create)(plan_frames(c));
    }
    if (!c || !c->memory) {
        problem_set_os(why, "cannot make the shared memory for the frames");
        free(c);
        return NULL;
    }
    c->shared = os_shared_memory(c->memory);
    find_queues(c);
    write_beginning(c);
    return c;
}

static bool read_beginning(channel *c, problem *why)
{
    size_t size = os_shared_size(c->memory);
    c->shared = os_shared_memory(c->memory);
    if (size >= 2 * sizeof(shared_word) && c->shared->magic == CHANNEL_MAGIC &&
        c->shared->version != CHANNEL_VERSION) {
        return problem_set(why, "the recording was started by another version of crashcam than " CRASHCAM_VERSION);
    }
    bool whole = size >= sizeof(channel_layout) &&
                 cell_read(c->shared->origin, CHANNEL_VERSION, &c->origin, sizeof c->origin, NULL) &&
                 settings_check(&c->origin.settings) == CRASHCAM_OK && id_is_valid(c->origin.settings.id) &&
                 plan_frames(c) <= size;
    return whole || problem_set(why, "the recording's shared memory is damaged");
}

channel *channel_open(const char *name, problem *why)
{
    channel *c = calloc(1, sizeof *c);
    if (c) {
        c->memory = os_shared_open(name);
    }
    if (!c || !c->memory) {
        problem_set_os(why, "cannot open the recording's shared memory (%s)", name);
    } else if (read_beginning(c, why)) {
        find_queues(c);
        return c;
    }
    channel_close(c);
    return NULL;
}

void channel_close(channel *c)
{
    if (c) {
        os_shared_close(c->memory);
        free(c);
    }
}

bool channel_try_lock(channel *c, channel_key *key)
{
    const int64_t patience_ns = 250 * NS_PER_MS;
    /* Odd while held, and new with each holder, so that a busy lock is not taken for an abandoned one. */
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

void channel_say(channel *c, uint32_t level, const char *folder, const char *text)
{
    channel_message message = {.level = level};
    text_copy(message.folder, sizeof message.folder, folder);
    text_copy_utf8(message.text, sizeof message.text, text, strlen(text));
    queue_push(c->messages, &message, sizeof message);
}

bool channel_next_message(queue_reader *reader, channel_message *message)
{
    size_t size;
    if (!queue_pop(reader, os_now_ns(), false, message, &size) || size != sizeof *message) {
        return false;
    }
    message->folder[sizeof message->folder - 1] = '\0';
    message->text[sizeof message->text - 1] = '\0';
    return true;
}

void channel_spell_message(const channel_message *message, const char *directory, char *out, size_t size)
{
    if (!message->folder[0]) {
        text_copy(out, size, message->text);
        return;
    }
    text_format(out, size, "%s: %s%s" REPORT_FOLDERS "/%s%s", message->text, directory,
                text_ends_with(directory, "/") ? "" : "/", message->folder,
                message->level == CRASHCAM_LOG_INFO ? "/" REPORT_CLIP : "");
}

void channel_push_mark(channel *c, queue q, int64_t time_ns, const char *category, const char *text, size_t length)
{
    channel_mark mark;
    mark.time_ns = time_ns;
    bool whole = text_copy_utf8(mark.text, CRASHCAM_MAX_MARK_CATEGORY + 1, category, strlen(category));
    char *body = mark.text + strlen(mark.text) + 1;
    if (!text_copy_utf8(body, CRASHCAM_MAX_MARK_TEXT + 1, text, length) || !whole) {
        atomic_fetch_add_explicit(&c->shared->shortened_marks, 1, memory_order_relaxed);
    }
    queue_push(q, &mark, (size_t)(body + strlen(body) - (char *)&mark));
}

size_t channel_sound_frame_bytes(uint32_t format, uint32_t channels, uint32_t sample_rate)
{
    size_t sample_bytes = format == CRASHCAM_AUDIO_F32 ? 4 : format == CRASHCAM_AUDIO_S16 ? 2 : 0;
    return channels <= 8 && sample_rate >= 8000 && sample_rate <= 192000 ? sample_bytes * channels : 0;
}

bool channel_read_status(const channel *c, channel_status *status)
{
    if (!board_read(c->shared->status, status, sizeof *status)) {
        *status = (channel_status){.state = CRASHCAM_STATE_STARTING};
        return false;
    }
    status->error.text[sizeof status->error.text - 1] = '\0';
    status->id[CRASHCAM_ID_SIZE - 1] = '\0';
    status->next_id[CRASHCAM_ID_SIZE - 1] = '\0';
    status->encoder[sizeof status->encoder - 1] = '\0';
    return true;
}

bool channel_read_gpu(const channel *c, channel_gpu *gpu)
{
    bool whole = board_read(c->shared->gpu, gpu, sizeof *gpu);
    gpu->name[sizeof gpu->name - 1] = '\0';
    gpu->vendor_id = whole ? gpu->vendor_id : 0;
    return whole;
}

bool channel_read_game_error(const channel *c, channel_error *error)
{
    bool whole = board_read(c->shared->game_error, error, sizeof *error);
    error->text[whole ? sizeof error->text - 1 : 0] = '\0';
    return whole;
}

bool channel_read_followed(const channel *c, followed_window *holder)
{
    if (!board_read(c->shared->holder, holder, sizeof *holder) || holder->member >= CHANNEL_MEMBERS) {
        *holder = (followed_window){.member = CHANNEL_MEMBERS};
        return false;
    }
    return true;
}

bool channel_is_paused(const channel *c, uint64_t present)
{
    /* The pause's end is compared modulo 2^32, and only while it is near. */
    enum { FARTHEST_END = 16 };
    uint32_t paused = sealed_load(&c->shared->paused, CHANNEL_PAUSED);
    return paused == CHANNEL_PAUSED ||
           (paused != CHANNEL_NEVER_PAUSED && paused - (uint32_t)present - 1 < FARTHEST_END);
}
