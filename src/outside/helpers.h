/* The processes that read a game's window and sound from outside, as `crashcam run` starts and keeps them. They
 * are apart from it because they wait for servers that the game can stall. */
#ifndef CRASHCAM_OUTSIDE_HELPERS_H
#define CRASHCAM_OUTSIDE_HELPERS_H

#include "channel/outside.h"

typedef struct outside_helpers {
    channel *channel;
    uint64_t kin_mark;
    int64_t look_ns;
    struct {
        os_process process;
        uint32_t starts;
    } parts[OUTSIDE_HELPERS];
} outside_helpers;

/* Just before the game starts. Waits a bounded time for those that must not miss its beginning. */
void outside_begin(outside_helpers *h, channel *c);
/* Often, while the game runs. They end by themselves with the recording. */
void outside_tend(outside_helpers *h, int64_t now_ns);
/* Adds what window capture knows to the reason why no frames were seen. */
void outside_explain(const outside_helpers *h, problem *why);

/* `crashcam observe PART MARK CHANNEL`: one of them. */
int outside_helper_main(int count, char **arguments);

#endif
