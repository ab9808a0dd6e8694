/* `crashcam run --timeout` and `--kill-on-hang`: when a game must go, and ending it. */
#ifndef CRASHCAM_CLI_RUN_LIMITS_H
#define CRASHCAM_CLI_RUN_LIMITS_H

#include "channel/status.h"
#include "launch/launch.h"

/* As with timeout(1). */
enum { RUN_STATUS_ENDED_BY_US = 124 };

typedef struct run_limits {
    int64_t deadline_ns; /* 0: none */
    uint64_t sign_of_life;
    int64_t silent_since_ns;
} run_limits;

/* At the game's start. 0 is no timeout. */
run_limits run_limits_begin(uint32_t timeout_ms);
bool run_limits_time_is_up(const run_limits *limits);
/* Whether --kill-on-hang has come into force. Look many times a second. */
bool run_limits_game_is_stuck(run_limits *limits, const channel *c, const channel_status *status);

/* Says why, asks the game and its descendants to end, and kills those that do not. Returns our status. */
int run_limits_end_game(launched_game *launch, const char *reason);

#endif
