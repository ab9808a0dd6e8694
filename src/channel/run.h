/* What only `crashcam run` can see, on its way to the recorder. */
#ifndef CRASHCAM_CHANNEL_RUN_H
#define CRASHCAM_CHANNEL_RUN_H

#include "channel/channel.h"
#include "os/watch.h"

enum { CHANNEL_ENDS = 64, CHANNEL_OUTPUT_PATIENCE_MS = 250 };

typedef struct channel_end {
    uint32_t pid;
    os_end end;
} channel_end;

/* The game and its descendants are done. */
typedef struct channel_finish {
    os_end end;
    uint32_t is_stragglers; /* as in run_facts; else `end` is the child's */
    char no_frames[500];
} channel_finish;

/* The time of `--timeout` is up. */
typedef struct channel_timeout {
    os_process likely_game; /* whose stacks to take if none has presented */
    char no_frames[504];
} channel_timeout;

void channel_push_end(channel *c, const channel_end *end);
/* A broken entry has a pid of 0. */
bool channel_next_end(channel *c, int64_t now_ns, channel_end *end);

void channel_write_finish(channel *c, const channel_finish *finish);
bool channel_read_finish(const channel *c, channel_finish *finish);

void channel_write_timeout(channel *c, const channel_timeout *timeout);
bool channel_read_timeout(const channel *c, channel_timeout *timeout);

/* Under `--log` the game's last words may still be in a pipe at a cut, so the recorder asks `run` to catch up.
 * `run` offers that at its start, and gives a request's number back when it has. */
void channel_give_output(channel *c, uint32_t request);
bool channel_output_is_wanted(const channel *c, uint32_t *request);
/* Returns at once if nothing was offered. Several threads may wait. */
void channel_await_output(channel *c, uint32_t timeout_ms);

#endif
