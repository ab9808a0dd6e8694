/* A game that is otherwise unchanged calls crashcam_start in vain, before the frame given; 0 is before any
 * drawing.
 *   --crowded-start FRAME   it joins `crashcam run` until there is no room
 *   --bad-start FRAME       its options have no size */
#ifndef CRASHCAM_TESTS_FAILED_START_H
#define CRASHCAM_TESTS_FAILED_START_H

#include "games/game.h"

static inline void fail_a_start_if_asked(const game *g)
{
    static crashcam *joined[64];
    if (atoi(game_option(g, "--bad-start", "-1")) == (int)g->frame) {
        CHECK(crashcam_start(&(crashcam_options){0}, joined) == CRASHCAM_ERROR_STRUCT_SIZE);
    }
    if (atoi(game_option(g, "--crowded-start", "-1")) == (int)g->frame) {
        crashcam_result result = CRASHCAM_OK;
        for (size_t i = 0; i < COUNT_OF(joined) && result == CRASHCAM_OK; i++) {
            result = crashcam_start(&(crashcam_options){.struct_size = sizeof(crashcam_options)}, &joined[i]);
        }
        CHECK(result == CRASHCAM_ERROR_LIMIT);
    }
}

#endif
