/* Whether a game's fault handler is still running. One that jumps out never tells us, so both the game's side and
 * the recorder judge by what they can see of its thread. */
#ifndef CRASHCAM_CHANNEL_HANDLER_H
#define CRASHCAM_CHANNEL_HANDLER_H

#include "channel/faults.h"

/* Zero is "not known" or "no". */
typedef struct handler_signs {
    uint64_t sp;
    bool thread_is_gone;
    bool mark_has_changed;
    bool signal_is_unblocked;
    bool has_jumped;
    bool thread_presents, game_presents; /* since the fault */
} handler_signs;

typedef enum handler_verdict { HANDLER_RUNS, HANDLER_SEEMS_LEFT, HANDLER_WAS_LEFT } handler_verdict;

/* Pure. */
handler_verdict handler_judge(const fault_frame *frame, const handler_signs *signs);
/* Whether a thread with this stack pointer is in the handler's frames or below them. */
bool handler_holds(const fault_frame *frame, uint64_t sp);

#endif
