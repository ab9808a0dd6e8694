/* Checked words, cells, boards and queues in shared memory. */
#include "channel/seal.h"

#include <string.h>

enum { CELL_CHECK, CELL_SIZE, CELL_DATA };
enum { QUEUE_HEAD, QUEUE_TAIL, QUEUE_CELLS };

uint32_t sealed_increment(shared_word *word, uint32_t if_broken)
{
    uint64_t seen = atomic_load(word);
    uint32_t value;
    do {
        value = unseal(seen, if_broken) + 1;
    } while (!atomic_compare_exchange_weak(word, &seen, seal(value)));
    return value;
}

static uint64_t mix(uint64_t check, uint64_t word)
{
    check = (check ^ word) * UINT64_C(0xff51afd7ed558ccd) + 1;
    return check ^ (check >> 29);
}

static uint64_t first_check(uint64_t salt, uint64_t size)
{
    return mix(mix(UINT64_C(0x6372617368636d21), salt), size);
}

void cell_write(shared_word *cell, uint64_t salt, const void *data, size_t size)
{
    uint64_t check = first_check(salt, size);
    shared_word *out = cell + CELL_DATA;
    size_t whole = size / 8 * 8;
    for (size_t done = 0; done < size; done += 8) {
        uint64_t word = 0;
        if (done < whole) {
            memcpy(&word, (const char *)data + done, 8);
        } else {
            memcpy(&word, (const char *)data + done, size - whole);
        }
        check = mix(check, word);
        atomic_store_explicit(out++, word, memory_order_relaxed);
    }
    atomic_store_explicit(cell + CELL_SIZE, size, memory_order_relaxed);
    atomic_store_explicit(cell + CELL_CHECK, check, memory_order_release);
}

bool cell_read(const shared_word *cell, uint64_t salt, void *out, size_t capacity, size_t *size)
{
    shared_word *words = (shared_word *)cell;
    uint64_t stated = atomic_load_explicit(words + CELL_CHECK, memory_order_acquire);
    uint64_t length = atomic_load_explicit(words + CELL_SIZE, memory_order_relaxed);
    if (size ? length > capacity : length != capacity) {
        return false;
    }
    uint64_t check = first_check(salt, length);
    for (size_t done = 0; done < length; done += 8) {
        uint64_t word = atomic_load_explicit(words + CELL_DATA + done / 8, memory_order_relaxed);
        check = mix(check, word);
        if (length - done >= 8) {
            memcpy((char *)out + done, &word, 8);
        } else {
            memcpy((char *)out + done, &word, (size_t)length - done);
        }
    }
    if (size) {
        *size = (size_t)length;
    }
    return check == stated;
}

static size_t board_cell(uint64_t edition, size_t size)
{
    return 1 + (size_t)(edition & 1) * CELL_WORDS(size);
}

void board_write(shared_word *board, const void *data, size_t size)
{
    uint64_t edition = board_edition(board) + 1;
    cell_write(board + board_cell(edition, size), edition, data, size);
    atomic_store(board, edition);
}

bool board_read(const shared_word *board, void *out, size_t size)
{
    /* A read fails only if the writer got two editions ahead of it. */
    for (int tries = 0; tries < 8; tries++) {
        uint64_t edition = board_edition(board);
        if (cell_read(board + board_cell(edition, size), edition, out, size, NULL)) {
            return true;
        }
        if (edition == board_edition(board)) {
            break;
        }
    }
    return false;
}

static shared_word *queue_cell(queue q, uint64_t ticket)
{
    return q.words + QUEUE_CELLS + (size_t)(ticket % q.entries) * CELL_WORDS(q.entry_bytes);
}

void queue_push(queue q, const void *data, size_t size)
{
    uint64_t ticket = atomic_fetch_add(q.words + QUEUE_HEAD, 1);
    cell_write(queue_cell(q, ticket), ticket, data, size);
}

queue_reader queue_open(queue q)
{
    return (queue_reader){.q = q, .next = atomic_load(q.words + QUEUE_TAIL)};
}

void queue_fence(queue_reader *reader)
{
    reader->fence = atomic_load(reader->q.words + QUEUE_HEAD);
    reader->fenced = true;
}

bool queue_pop(queue_reader *reader, int64_t now_ns, bool hurry, void *out, size_t *size)
{
    const int64_t patience_ns = 100000000;
    queue q = reader->q;
    uint64_t head = reader->fenced ? reader->fence : atomic_load(q.words + QUEUE_HEAD);
    uint64_t waiting = head - reader->next;
    if (waiting > q.entries) {
        /* A jump that no flood explains is a scribble, and is not counted. */
        reader->lost += waiting <= UINT32_MAX ? waiting - q.entries : 0;
        reader->next = head - q.entries;
    }
    bool found = false;
    while (!found && reader->next != head) {
        found = cell_read(queue_cell(q, reader->next), reader->next, out, q.entry_bytes, size);
        bool overwritten = !found && atomic_load(q.words + QUEUE_HEAD) - reader->next > q.entries;
        if (!found && !overwritten && !hurry) {
            reader->stuck_ns = reader->stuck_ns ? reader->stuck_ns : now_ns;
            if (now_ns - reader->stuck_ns < patience_ns) {
                return false;
            }
        }
        reader->lost += !found;
        reader->next++;
    }
    reader->stuck_ns = 0;
    if (found) {
        atomic_store_explicit(q.words + QUEUE_TAIL, reader->next, memory_order_relaxed);
    }
    return found;
}

void queue_count_lost(queue_reader *reader, shared_word *count)
{
    if (reader->lost) {
        atomic_fetch_add(count, reader->lost);
        reader->lost = 0;
    }
}
