/* Decides whose end counts, and what it means. */
#include "channel/ending.h"

#include <signal.h>

ending_kind ending_of_process(os_end end, member_state state, bool launched)
{
    bool said_goodbye = state == MEMBER_LEFT || state == MEMBER_EXITING;
    if (state == MEMBER_REPORTED || end.kind == OS_END_INTERRUPTED || (!launched && state == MEMBER_LEFT)) {
        return ENDING_CLEAN;
    }
    if (end.kind == OS_END_FAULT || (end.kind == OS_END_UNKNOWN && !said_goodbye)) {
        return ENDING_CRASH;
    }
    if (launched && end.code == 0) {
        return ENDING_CLEAN;
    }
    /* On Windows an abort or a kill looks like an exit, but for the missing goodbye. */
    return os_fault_is_exit_code && !said_goodbye ? ENDING_CRASH : ENDING_EXIT;
}

fault_blame ending_blames(const fault_facts *fault, os_end end)
{
    /* Wine turns the signal into an exception, and exits with the low byte of its code if nothing catches that. */
    enum { WINES_ACCESS_VIOLATION = 5 };
    bool exited = end.kind == OS_END_EXITED;
    bool is_open = fault->state == FAULT_OPEN && !fault->seems_left;
    if (fault->state == FAULT_FATAL || (is_open && (fault->is_slow || !fault->mends_faults))) {
        return BLAME_SURE;
    }
    if (is_open) {
        /* A runtime that faults all the time can be in the middle of one when it ends for another reason. */
        return os_end_is_imposed(end) || (exited && end.code == 0) ? BLAME_NONE : BLAME_LIKELY;
    }
    bool came_back = end.kind == OS_END_FAULT && end.code == fault->code && fault->is_fresh;
    bool was_uncaught = fault->is_wines && fault->code == SIGSEGV && exited && end.code == WINES_ACCESS_VIOLATION;
    return fault->state != FAULT_NONE && (came_back || was_uncaught) ? BLAME_IF_LATEST : BLAME_NONE;
}

static bool is_known(os_end end)
{
    return end.kind != OS_END_UNKNOWN;
}

run_verdict ending_of_run(const run_facts *facts)
{
    /* A launcher that fails has said what went wrong. One that ends well may have left a game that then died
     * before its first frame. Else the game knows better than a script, which can hide its status. */
    run_verdict verdict = {WITNESS_CHILD, facts->child, ENDING_CLEAN, 0};
    if (is_known(facts->straggler) && os_end_status(facts->child) == 0) {
        verdict = (run_verdict){WITNESS_STRAGGLER, facts->straggler, ENDING_CLEAN, 0};
    } else if (is_known(facts->game)) {
        verdict = (run_verdict){WITNESS_GAME, facts->game, ENDING_CLEAN, 0};
    }

    verdict.status = os_end_status(verdict.end);
    if (verdict.status == 0 && is_known(facts->earlier_game)) {
        verdict.status = os_end_status(facts->earlier_game);
    }
    if (verdict.status == 0 && facts->crashed) {
        verdict.status = 1;
    }

    /* After a report, a launcher's status only repeats what that report says, and must not make another. */
    if (facts->renewed && verdict.witness != WITNESS_GAME) {
        verdict.end = (os_end){OS_END_EXITED, 0};
    }
    verdict.kind = ending_of_process(verdict.end, MEMBER_EXITING, true);
    if (verdict.kind == ENDING_CLEAN && facts->save_on_exit) {
        verdict.kind = ENDING_EXIT;
    }
    return verdict;
}
