/* Weighs the signs that a fault handler has been left. */
#include "channel/handler.h"

bool handler_holds(const fault_frame *frame, uint64_t sp)
{
    /* Further down it is another stack, such as a fibre's. */
    const uint64_t deepest_handler = 8 << 20;
    return sp <= frame->mark_address &&
           (frame->stack_bottom ? sp >= frame->stack_bottom : frame->mark_address - sp <= deepest_handler);
}

handler_verdict handler_judge(const fault_frame *frame, const handler_signs *signs)
{
    if (!frame->mark_address) {
        return HANDLER_RUNS;
    }
    if (signs->thread_is_gone || signs->mark_has_changed || (signs->sp && !handler_holds(frame, signs->sp))) {
        return HANDLER_WAS_LEFT;
    }
    bool went_on = signs->has_jumped || signs->thread_presents;
    if (signs->sp) {
        /* On an ordinary stack, later calls can reach past the mark without writing on it. The mask alone does not
         * tell, since handlers unblock their signal too. */
        return !frame->stack_bottom && went_on && signs->signal_is_unblocked ? HANDLER_WAS_LEFT : HANDLER_RUNS;
    }
    went_on = went_on || (frame->blocks_signal ? signs->signal_is_unblocked : signs->game_presents);
    return went_on ? HANDLER_SEEMS_LEFT : HANDLER_RUNS;
}
