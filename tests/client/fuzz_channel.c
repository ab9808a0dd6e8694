/* The recorder's readers on a channel that the input has written all over. Half of the edits carry a valid check,
 * so that the fuzzer reaches what is behind it. */
#include "channel/layout.h"
#include "client/fixture.h"
#include "recorder/cause.h"
#include "recorder/events.h"
#include "recorder/footage.h"
#include "recorder/processes.h"
#include "support/fuzz.h"

typedef enum edit_kind { RAW, SEALED, CELL, BOARD, QUEUE, FRAME, SECTIONS, FAULT, EDIT_KINDS } edit_kind;

/* Followed by `size` bytes of data. */
typedef struct edit {
    uint8_t kind, target;
    uint16_t size;
    uint32_t place;
} edit;

enum { LARGEST_DATA = 8192, CONTROL_WORDS = offsetof(channel_layout, marks) / 8 + 4 };

static channel *c;
static char directory[OS_PATH_SIZE];

static void write_cell(const edit *e, const uint8_t *data)
{
    channel_layout *s = c->shared;
    uint32_t place = e->place % 16;
    const struct {
        shared_word *cell;
        size_t size;
    } cells[] = {{s->members[place].identity, sizeof(member_identity)},
                 {s->tags[place], sizeof(channel_tag)},
                 {s->attachments[place], e->size % OS_PATH_SIZE}};
    cell_write(cells[e->target % COUNT_OF(cells)].cell, place, data, cells[e->target % COUNT_OF(cells)].size);
    sealed_store(&s->members[place].state, e->place >> 4 & 7);
    s->tables_edition++;
}

static void write_board(const edit *e, const uint8_t *data)
{
    channel_layout *s = c->shared;
    const struct {
        shared_word *board;
        size_t size;
    } boards[] = {{s->followed, sizeof(followed_window)}, {s->discarded_ns, sizeof(int64_t)},
                  {s->gpu, sizeof(channel_gpu)},          {s->game_error, sizeof(channel_error)},
                  {s->finish, sizeof(channel_finish)},    {s->status, sizeof(channel_status)}};
    board_write(boards[e->target % COUNT_OF(boards)].board, data, boards[e->target % COUNT_OF(boards)].size);
}

/* Of no process, so that the recorder reads none. */
static void write_fault(const edit *e, const uint8_t *data)
{
    fault_note note;
    fault_copy copy;
    uint8_t *stack;
    char *modules;
    memcpy(&note, data, sizeof note);
    memcpy(&copy, data, sizeof copy);
    note.process.pid = 0;
    note.time_ns = (int64_t)((uint64_t)note.time_ns >> (e->place >> 8 & 63));
    fault_ticket ticket = channel_open_fault(c, &note, (fault_ticket){CHANNEL_FAULTS, 0});
    if (channel_fault_room(c, ticket, &stack, &modules)) {
        memcpy(modules, data, LARGEST_DATA);
        channel_keep_fault_copy(c, ticket, &copy, note.process, e->size);
        channel_set_fault_state(c, ticket, (fault_state)(e->target % FAULT_WRITING));
    }
}

static void read_causes(fault_watch *faults)
{
    channel_fault fault;
    for (uint32_t place = 0; place < CHANNEL_FAULTS; place++) {
        if (channel_read_fault(c, place, &fault)) {
            os_end end = {OS_END_EXITED, 5};
            channel_ending ending = {fault_watch_cause(faults, fault.note.process, end), end, ENDING_CRASH, 0};
            stack_dump_free(cause_of(c, faults, &ending).dump);
            channel_forget_fault(c, fault.ticket);
        }
    }
}

/* Most entries start with a time, which must be near now to get past the first test. */
static void make_timely(const edit *e, uint8_t *data)
{
    int64_t time_ns = os_now_ns() + (int16_t)e->place * NS_PER_MS / 8;
    if (e->place & 0x10000) {
        memcpy(data, &time_ns, sizeof time_ns);
    }
}

static void apply(const edit *e, uint8_t *data)
{
    shared_word *word = (shared_word *)c->shared + e->place % CONTROL_WORDS;
    queue queues[] = {c->marks[0].q, c->marks[1].q, c->sound.q, c->messages.q, c->ends.q};
    queue q = queues[e->target % COUNT_OF(queues)];
    frame_claim claim;
    uint64_t value;
    if (e->kind % EDIT_KINDS == QUEUE || e->kind % EDIT_KINDS == FRAME) {
        make_timely(e, data);
    }
    memcpy(&value, data, sizeof value);
    switch (e->kind % EDIT_KINDS) {
    case RAW:
        *(e->target & 0x80 ? q.words + e->place % 64 : word) = value;
        break;
    case SEALED:
        sealed_store(word, (uint32_t)value);
        break;
    case CELL:
        write_cell(e, data);
        break;
    case BOARD:
        write_board(e, data);
        break;
    case QUEUE:
        queue_push(q, data, e->size < q.entry_bytes ? e->size : q.entry_bytes);
        break;
    case SECTIONS:
        cell_write(section_table(c), 0, data, e->size % (MOST_SECTIONS * sizeof(section_entry)));
        break;
    case FAULT:
        write_fault(e, data);
        break;
    default:
        if (frames_claim(c, e->target % CHANNEL_MEMBERS, &claim)) {
            frames_publish(c, claim, (int64_t)value);
        }
    }
}

static void read_everything(recorder_state *l, writer *w, footage *f)
{
    static recording rec;
    fault_watch *faults = fault_watch_open(c);
    processes *watched = faults ? processes_open(c, l, faults) : NULL;
    events t = events_open(c, w);
    CHECK(watched);
    queue_reader *readers[] = {&c->marks[0], &c->marks[1], &c->messages, &c->ends};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        *readers[i] = queue_open(readers[i]->q);
    }
    for (int64_t turn = 0; turn < 2; turn++) {
        int64_t now_ns = os_now_ns() + turn * NS_PER_SECOND;
        processes_look(watched, now_ns);
        events_move(&t, now_ns, turn);
        footage_take_sound(f, turn);
    }
    for (uint32_t count = 0; footage_take_frame(f, INT64_MAX); count++) {
        CHECK(count < c->frames.slot_count);
    }
    read_causes(faults);
    processes_close(watched);
    fault_watch_close(faults);

    /* Whatever was in the channel, the ring's header can be read back. */
    size_t size;
    problem why;
    recorder_state *fresh = state_create(c);
    char *header = fresh ? state_header(fresh, &size) : NULL;
    CHECK(header && size <= RING_MAX_HEADER);
    CHECK_THAT(recording_from_header(header, size, &rec, &why), "%s", why.text);
    free(header);
    state_destroy(fresh);

    channel_message message;
    for (int count = 0; count < CHANNEL_MESSAGES && channel_next_message(c, &message); count++) {
        channel_spell_message(&message, directory, why.text, sizeof why.text);
    }
    channel *other = channel_open(os_shared_name(channel_memory(c)), NULL);
    if (other) {
        static channel_tag tags[CRASHCAM_MAX_TAGS];
        channel_tags_at_crash(other, 1, tags);
        channel_consent_is_stored(other, true);
    }
    channel_close(other);
}

static void remove_directory(void)
{
    path_remove_tree(directory);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
    static uint64_t pristine[CONTROL_WORDS];
    static recorder_state *l;
    static writer *w;
    static footage *f;
    if (!c) {
        scratch_directory(directory);
        atexit(remove_directory);
        c = small_channel_in(directory, true);
        CHECK((l = state_create(c)) && (w = writer_start(c, l)) && (f = footage_open(c, l, w)));
        memcpy(pristine, (void *)c->shared, sizeof pristine);
    }
    memcpy((void *)c->shared, pristine, sizeof pristine);
    for (edit e; size >= sizeof e;) {
        static uint8_t data[LARGEST_DATA];
        memcpy(&e, input, sizeof e);
        size_t length = e.size % LARGEST_DATA < size - sizeof e ? e.size % LARGEST_DATA : size - sizeof e;
        /* The rest has no terminator in it. */
        memset(data, e.target & 0x40 ? 0xc3 : 0, sizeof data);
        memcpy(data, input + sizeof e, length);
        apply(&e, data);
        input += sizeof e + length;
        size -= sizeof e + length;
    }
    read_everything(l, w, f);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const channel_sound sound = {.sample_rate = 48000, .channels = 2};
    uint8_t seed[EDIT_KINDS * 6 * (sizeof(edit) + 32)];
    uint8_t *end = seed;
    for (int kind = 0; kind < EDIT_KINDS; kind++) {
        for (uint8_t target = 0; target < 6; target++, end += sizeof(edit) + 32) {
            memcpy(end, &(edit){(uint8_t)kind, target, 32, 0x10020}, sizeof(edit));
            memcpy(end + sizeof(edit),
                   target == 2 ? (const void *)&sound : "\0\0\0\0\0\0\0\0key\0a value of some length", 32);
        }
    }
    add(seed, sizeof seed);
}
