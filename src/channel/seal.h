/* The four ways in which data crosses the channel. Each carries a check, so that a reader can tell a write that
 * is whole from one in progress, and from whatever a dying game scribbled. Zeroed memory is never valid.
 * Nothing here waits, allocates or trusts a number that it reads; all of it is async-signal-safe. */
#ifndef CRASHCAM_CHANNEL_SEAL_H
#define CRASHCAM_CHANNEL_SEAL_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef _Atomic uint64_t shared_word;

/* ---- A sealed word: 32 bits and their check, changed in one step by any number of writers ---- */

static inline uint64_t seal(uint32_t value)
{
    uint64_t check = ((uint64_t)value + 1) * UINT64_C(0x9e3779b97f4a7c15);
    return (check & UINT64_C(0xffffffff00000000)) | value;
}

static inline uint32_t unseal(uint64_t word, uint32_t if_broken)
{
    return seal((uint32_t)word) == word ? (uint32_t)word : if_broken;
}

static inline void sealed_store(shared_word *word, uint32_t value)
{
    atomic_store(word, seal(value));
}

static inline uint32_t sealed_load(const shared_word *word, uint32_t if_broken)
{
    return unseal(atomic_load((shared_word *)word), if_broken);
}

/* Returns the new value. */
uint32_t sealed_increment(shared_word *word, uint32_t if_broken);

/* ---- A cell: some bytes, from one writer at a time. Reader and writer must agree on `salt`. ---- */

#define CELL_WORDS(bytes) (2 + ((bytes) + 7) / 8)

void cell_write(shared_word *cell, uint64_t salt, const void *data, size_t size);
/* On failure `out` holds rubbish. Without `size`, the content must be exactly `capacity` bytes. */
bool cell_read(const shared_word *cell, uint64_t salt, void *out, size_t capacity, size_t *size);

static inline bool cell_is_unused(const shared_word *cell)
{
    return atomic_load((shared_word *)cell) == 0;
}

/* ---- A board: two cells in turn, so that it can be read while its one writer changes it ---- */

#define BOARD_WORDS(type) (1 + 2 * CELL_WORDS(sizeof(type)))

void board_write(shared_word *board, const void *data, size_t size);
bool board_read(const shared_word *board, void *out, size_t size);

/* Changes with each write; 0 before the first. */
static inline uint64_t board_edition(const shared_word *board)
{
    return atomic_load((shared_word *)board);
}

/* ---- A queue: any number of writers, who overwrite the oldest entries, and one reader ---- */

#define QUEUE_WORDS(entries, bytes) (2 + (entries)*CELL_WORDS(bytes))

typedef struct queue {
    shared_word *words;
    uint32_t entries, entry_bytes;
} queue;

void queue_push(queue q, const void *data, size_t size);

typedef struct queue_reader {
    queue q;
    uint64_t next;
    uint64_t lost; /* entries that were overwritten or torn */
    uint64_t fence;
    bool fenced;
    int64_t stuck_ns; /* since when `next` has been unreadable, or 0 */
} queue_reader;

/* Goes on where the last reader left off. */
queue_reader queue_open(queue q);
/* Until the next call, only what has been pushed by now can be popped. */
void queue_fence(queue_reader *reader);
/* `out` holds `entry_bytes`. An entry still being written holds up those behind it for a moment, unless
 * `hurry` says that its writer is probably dead. */
bool queue_pop(queue_reader *reader, int64_t now_ns, bool hurry, void *out, size_t *size);
/* Moves what the reader has lost into a shared count. */
void queue_count_lost(queue_reader *reader, shared_word *count);

#endif
