/* Finds the `crashcam run` that this process was started under, if there is one. */
#ifndef CRASHCAM_CLIENT_FIND_RUN_H
#define CRASHCAM_CLIENT_FIND_RUN_H

#include "channel/channel.h"

typedef enum run_search {
    RUN_NONE, /* there is none, or its recording is over: the game may record alone */
    RUN_FOUND,
    RUN_UNREACHABLE /* a recording of the game's own would lack that run's masks, so there must be none */
} run_search;

/* `out` is set for RUN_FOUND, and `why` for RUN_UNREACHABLE. */
run_search find_run(channel **out, problem *why);

#endif
