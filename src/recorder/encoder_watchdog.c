/* Survives an encoder that crashes this process or never returns. */
#include "recorder/encoder_watchdog.h"

#include "encode/video.h"
#include "recorder/idleness.h"

#include <stdlib.h>

#define STALL_NS (3 * NS_PER_SECOND)
#define OPENING_STALL_NS (10 * NS_PER_SECOND)
#define FORGIVE_AFTER_NS (60 * NS_PER_SECOND)

/* In the channel a row is its number plus one, and a strike has its cause above that. */
enum { ROW_MASK = 0xff, STALLED = 0x100, NOT_THE_ENCODER = 0x200 };
enum { MOST_EXEMPT_THREADS = 16 };

static struct {
    _Atomic(channel *) channel;
    writer *writer;
    int64_t started_ns;
    uint32_t software_rows;
    _Atomic int busy_row, chosen_row;
    _Atomic bool opening;
    _Atomic uint64_t stretches;
    idleness idleness;
    _Atomic uintptr_t exempt[MOST_EXEMPT_THREADS];
    _Atomic uint32_t exempt_count;
} watchdog;

static bool is_software(int row)
{
    return watchdog.software_rows >> row & 1;
}

/* A software encoder is the last resort, and a starved machine can stall it, so it gets a second chance. */
static void strike(channel *c, int row, uint32_t cause)
{
    uint32_t bit = 1u << row;
    uint32_t warned = channel_encoder_note(c, NOTE_WARNED_ROWS);
    if (!is_software(row) || warned & bit) {
        channel_set_encoder_note(c, NOTE_BANNED_ROWS, channel_encoder_note(c, NOTE_BANNED_ROWS) | bit);
    }
    channel_set_encoder_note(c, NOTE_WARNED_ROWS, warned | bit);
    channel_set_encoder_note(c, NOTE_LAST_STRIKE, (uint32_t)(row + 1) | cause);
    channel_set_encoder_note(c, NOTE_BUSY_ROW, 0);
}

static void start_afresh(int row, uint32_t cause)
{
    channel *c = atomic_exchange(&watchdog.channel, NULL);
    if (c) {
        strike(c, row, cause);
        writer_flush_in_haste(watchdog.writer);
        os_rebirth();
    }
}

void watchdog_exempt_this_thread(void)
{
    watchdog.exempt[watchdog.exempt_count++ % MOST_EXEMPT_THREADS] = os_thread_id();
}

static bool this_thread_is_exempt(void)
{
    bool found = false;
    for (size_t i = 0; i < MOST_EXEMPT_THREADS; i++) {
        found = found || watchdog.exempt[i] == os_thread_id();
    }
    return found;
}

static void on_fault(void)
{
    if (this_thread_is_exempt()) {
        /* The encoding thread may be in a row right now, which the next recorder would take for the cause. */
        channel *c = atomic_exchange(&watchdog.channel, NULL);
        if (c) {
            channel_set_encoder_note(c, NOTE_LAST_STRIKE, NOT_THE_ENCODER);
        }
        return;
    }
    /* A driver has threads of its own, which can fault between our calls. */
    int row = watchdog.busy_row;
    if (row == VIDEO_NO_ROW && watchdog.chosen_row != VIDEO_NO_ROW && !is_software(watchdog.chosen_row)) {
        row = watchdog.chosen_row;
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

void watchdog_start(channel *c, recorder_state *state, writer *w)
{
    watchdog_exempt_this_thread();
    watchdog.writer = w;
    watchdog.started_ns = os_now_ns();
    watchdog.busy_row = watchdog.chosen_row = VIDEO_NO_ROW;
    for (int row = 0; row < video_row_count(); row++) {
        watchdog.software_rows |= (uint32_t)video_row_is_software(row) << row;
    }
    /* A driver can also end a process in ways that no handler sees. */
    int died_in = row_in(channel_encoder_note(c, NOTE_BUSY_ROW));
    if (died_in != VIDEO_NO_ROW && !is_software(died_in) &&
        channel_encoder_note(c, NOTE_LAST_STRIKE) != NOT_THE_ENCODER) {
        strike(c, died_in, 0);
    }
    uint32_t last = channel_encoder_note(c, NOTE_LAST_STRIKE);
    int row = row_in(last);
    watchdog.channel = c;
    if (row != VIDEO_NO_ROW) {
        state_note(state, "the encoder %s %s, and %s", video_row_name(row),
                   last & STALLED ? "stalled" : "crashed the recorder",
                   watchdog_banned_rows() >> row & 1 ? "is not used again" : "is given one more try");
    }
    channel_set_encoder_note(c, NOTE_BUSY_ROW, 0);
    channel_set_encoder_note(c, NOTE_LAST_STRIKE, 0);
    os_prepare_rebirth(channel_memory(c));
    os_on_fault(on_fault);
}

void watchdog_end(void)
{
    watchdog.channel = NULL;
}

uint32_t watchdog_banned_rows(void)
{
    channel *c = watchdog.channel;
    return c ? channel_encoder_note(c, NOTE_BANNED_ROWS) : 0;
}

void watchdog_busy(int row, bool opening)
{
    channel *c = watchdog.channel;
    watchdog.stretches++;
    watchdog.opening = opening;
    watchdog.busy_row = row;
    if (c) {
        channel_set_encoder_note(c, NOTE_BUSY_ROW, (uint32_t)(row + 1));
    }
}

void watchdog_chosen(int row)
{
    watchdog.chosen_row = row;
}

void watchdog_watch(int64_t now_ns)
{
    channel *c = watchdog.channel;
    int row = watchdog.busy_row;
    int64_t limit_ns = watchdog.opening ? OPENING_STALL_NS : STALL_NS;
    if (idleness_look(&watchdog.idleness, watchdog.stretches, now_ns) > limit_ns && row != VIDEO_NO_ROW) {
        start_afresh(row, STALLED);
        /* If that failed, the owner starts the next recorder. */
        _Exit(EXIT_FAILURE);
    }
    if (c && watchdog.started_ns && now_ns - watchdog.started_ns > FORGIVE_AFTER_NS) {
        channel_set_encoder_note(c, NOTE_WARNED_ROWS, 0);
        watchdog.started_ns = 0;
    }
}
