/* Survives an encoder that crashes this process or never returns. */
#include "recorder/blame.h"

#include "encode/video.h"
#include "recorder/idleness.h"

#include <stdlib.h>

#define STALL_NS (3 * NS_PER_SECOND)
#define OPENING_STALL_NS (10 * NS_PER_SECOND)
#define FORGIVE_AFTER_NS (60 * NS_PER_SECOND)

/* In the channel a row is its number plus one, and a strike has its cause above that. */
enum { ROW_MASK = 0xff, STALLED = 0x100 };

static struct {
    _Atomic(channel_layout *) shared;
    writer *writer;
    int64_t started_ns;
    uint32_t software_rows;
    _Atomic int busy_row, chosen_row;
    _Atomic bool opening;
    _Atomic uint64_t stretches;
    idleness idleness;
} blame;

static bool is_software(int row)
{
    return blame.software_rows >> row & 1;
}

/* A software encoder is the last resort, and a starved machine can stall it, so it gets a second chance. */
static void strike(channel_layout *shared, int row, uint32_t cause)
{
    uint32_t bit = 1u << row;
    uint32_t warned = sealed_load(&shared->warned_rows, 0);
    if (!is_software(row) || warned & bit) {
        sealed_store(&shared->banned_rows, sealed_load(&shared->banned_rows, 0) | bit);
    }
    sealed_store(&shared->warned_rows, warned | bit);
    sealed_store(&shared->last_strike, (uint32_t)(row + 1) | cause);
    sealed_store(&shared->busy_row, 0);
}

static void start_afresh(int row, uint32_t cause)
{
    channel_layout *shared = atomic_exchange(&blame.shared, NULL);
    if (shared) {
        strike(shared, row, cause);
        writer_flush_in_haste(blame.writer);
        os_rebirth();
    }
}

static void on_fault(void)
{
    /* A driver has threads of its own, which can fault between our calls. */
    int row = blame.busy_row;
    if (row == VIDEO_NO_ROW && blame.chosen_row != VIDEO_NO_ROW && !is_software(blame.chosen_row)) {
        row = blame.chosen_row;
    }
    if (row != VIDEO_NO_ROW) {
        start_afresh(row, 0);
    }
}

static int row_in(uint32_t word)
{
    int row = (int)(word & ROW_MASK) - 1;
    return row < VIDEO_MOST_ROWS ? row : VIDEO_NO_ROW;
}

void blame_start(channel *c, ledger *l, writer *w)
{
    channel_layout *shared = c->shared;
    blame.writer = w;
    blame.started_ns = os_now_ns();
    blame.busy_row = blame.chosen_row = VIDEO_NO_ROW;
    for (int row = 0; row < video_row_count(); row++) {
        blame.software_rows |= (uint32_t)video_row_is_software(row) << row;
    }
    /* A driver can also end a process in ways that no handler sees. */
    int died_in = row_in(sealed_load(&shared->busy_row, 0));
    if (died_in != VIDEO_NO_ROW && !is_software(died_in)) {
        strike(shared, died_in, 0);
    }
    uint32_t last = sealed_load(&shared->last_strike, 0);
    int row = row_in(last);
    blame.shared = shared;
    if (row != VIDEO_NO_ROW) {
        ledger_note(l, "the encoder %s %s, and %s", video_row_name(row),
                    last & STALLED ? "stalled" : "crashed the recorder",
                    blame_banned_rows() >> row & 1 ? "is not used again" : "is given one more try");
    }
    sealed_store(&shared->last_strike, 0);
    os_prepare_rebirth(c->memory);
    os_on_fault(on_fault);
}

void blame_end(void)
{
    blame.shared = NULL;
}

uint32_t blame_banned_rows(void)
{
    channel_layout *shared = blame.shared;
    return shared ? sealed_load(&shared->banned_rows, 0) : 0;
}

void blame_busy(int row, bool opening)
{
    channel_layout *shared = blame.shared;
    blame.stretches++;
    blame.opening = opening;
    blame.busy_row = row;
    if (shared) {
        sealed_store(&shared->busy_row, (uint32_t)(row + 1));
    }
}

void blame_chosen(int row)
{
    blame.chosen_row = row;
}

void blame_watch(int64_t now_ns)
{
    channel_layout *shared = blame.shared;
    int row = blame.busy_row;
    int64_t limit_ns = blame.opening ? OPENING_STALL_NS : STALL_NS;
    if (idleness_look(&blame.idleness, blame.stretches, now_ns) > limit_ns && row != VIDEO_NO_ROW) {
        start_afresh(row, STALLED);
        /* If that failed, the owner starts the next recorder. */
        _Exit(EXIT_FAILURE);
    }
    if (shared && blame.started_ns && now_ns - blame.started_ns > FORGIVE_AFTER_NS) {
        sealed_store(&shared->warned_rows, 0);
        blame.started_ns = 0;
    }
}
