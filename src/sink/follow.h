/* Decides which window is the game's main one, among all that present in all processes of a recording. */
#ifndef CRASHCAM_SINK_FOLLOW_H
#define CRASHCAM_SINK_FOLLOW_H

#include "channel/presents.h"

typedef struct follow_contest {
    followed_window followed, challenger;
    bool followed_is_there; /* its process has neither ended nor stopped recording */
    int64_t followed_idle_ns;
    uint32_t unanswered; /* presents by others since the followed window's last */
} follow_contest;

bool follow_challenger_wins(const follow_contest *contest);

#endif
