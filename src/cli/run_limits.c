/* `crashcam run --timeout` and `--kill-on-hang`: when a game must go, and ending it. */
#include "cli/run_limits.h"

#include "channel/presents.h"
#include "cli/flags.h"

enum {
    GRACE_MS = 3000,          /* for a game that is asked to end */
    KILL_PATIENCE_MS = 10000, /* a process that is stuck in a driver outlives even a kill */
    LOOK_EVERY_MS = 20
};

run_limits run_limits_begin(uint32_t timeout_ms)
{
    return (run_limits){.deadline_ns = timeout_ms ? os_now_ns() + timeout_ms * NS_PER_MS : 0};
}

bool run_limits_time_is_up(const run_limits *limits)
{
    return limits->deadline_ns && os_now_ns() >= limits->deadline_ns;
}

static bool a_crashed_game_lives(const channel *c)
{
    for (uint32_t member = 0; member < CHANNEL_MEMBERS; member++) {
        member_identity identity;
        if (channel_read_member(c, member, &identity) == MEMBER_REPORTED &&
            identity.process.realm == channel_owner(c).realm && os_process_alive(identity.process) &&
            !os_process_suspended(identity.process)) {
            return true;
        }
    }
    return false;
}

bool run_limits_game_is_stuck(run_limits *limits, const channel *c, const channel_status *status)
{
    const settings *s = channel_settings(c);
    if (!s->kill_on_hang || status->ending.kind == ENDING_HANG) {
        return s->kill_on_hang;
    }
    /* A game can also stick in its fault handler or its crash dialog, where no recorder is left to see it. */
    uint64_t sign = channel_presents(c) + channel_heartbeats(c);
    int64_t now_ns = os_now_ns();
    if (sign != limits->sign_of_life || status->state != CRASHCAM_STATE_ENDED || !a_crashed_game_lives(c)) {
        limits->sign_of_life = sign;
        limits->silent_since_ns = now_ns;
    }
    return now_ns - limits->silent_since_ns > s->hang_ms * NS_PER_MS;
}

/* Passes the output on meanwhile. A kill is repeated, for whatever was started as it struck. */
static bool await_ends(launched_game *launch, uint32_t patience_ms, bool killing)
{
    int64_t deadline_ns = os_now_ns() + patience_ms * NS_PER_MS;
    for (bool any_lives = true; any_lives; any_lives = launch_has_descendants(launch)) {
        if (os_now_ns() > deadline_ns) {
            return false;
        }
        if (killing) {
            launch_kill(launch, RUN_STATUS_ENDED_BY_US);
        }
        uint32_t pid;
        os_end end;
        for (uint32_t wait_ms = LOOK_EVERY_MS; launch_next(launch, wait_ms, &pid, &end); wait_ms = 0) {
        }
    }
    return true;
}

int run_limits_end_game(launched_game *launch, const char *reason)
{
    cli_say("%s, so it is being ended", reason);
    bool went = launch_ask_to_end(launch) && await_ends(launch, GRACE_MS, false);
    if (!went && !await_ends(launch, KILL_PATIENCE_MS, true)) {
        cli_say("a process of the game's is still there %d s after it was killed", KILL_PATIENCE_MS / 1000);
    }
    return RUN_STATUS_ENDED_BY_US;
}
