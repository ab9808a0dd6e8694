/* The recording that `crashcam run` owns: its start, its state, and the recordings that follow it. */
#ifndef CRASHCAM_CLI_RUN_RECORDING_H
#define CRASHCAM_CLI_RUN_RECORDING_H

#include "channel/status.h"
#include "cli/run_flags.h"
#include "cli/run_limits.h"
#include "cli/run_output.h"
#include "launch/launch.h"
#include "outside/helpers.h"
#include "supervisor/supervisor.h"

typedef struct run {
    run_flags flags;
    supervisor *supervisor;
    channel *channel;
    launched_game *launch;
    run_output output;
    outside_helpers helpers;
    run_limits limits;

    run_facts facts; /* `game` is filled in last: the recorder sees that end, and weighs it for itself */
    bool child_ended, game_is_starting, is_finishing;
    uint64_t presents;
    int64_t quiet_since_ns; /* since the child ended and nothing presents */
    int64_t inspect_ns, inspect_step_ns;
    problem unmovable;     /* why the recording could not be moved for a sandbox, once that has failed */
    channel_status status; /* the last that was whole */
    char last_report[CHANNEL_FOLDER_SIZE]; /* for the thread that prints messages */
} run;

bool run_start_recording(run *r, problem *why);
/* A CRASHCAM_STATE_* value. Brings `status` up to date. */
uint32_t run_read_state(run *r);
/* After a recording has ended, starts the next. */
void run_renew(run *r);
/* As launch_request's on_sandbox. */
bool run_move_for_sandbox(void *user, problem *why);

#endif
