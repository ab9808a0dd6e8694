/* The decisions that need no process: ends and idleness. */
#include "channel/ending.h"
#include "channel/handler.h"
#include "recorder/idleness.h"
#include "support/check.h"

#include <signal.h>

static void each_end_has_the_reason_of_the_manual(void)
{
    const ending_kind without_goodbye = os_fault_is_exit_code ? ENDING_CRASH : ENDING_EXIT;
    const struct {
        os_end end;
        member_state state;
        ending_kind linked, launched;
    } cases[] = {
        {{OS_END_FAULT, 11}, MEMBER_JOINED, ENDING_CRASH, ENDING_CRASH},
        {{OS_END_FAULT, 11}, MEMBER_EXITING, ENDING_CRASH, ENDING_CRASH},
        {{OS_END_FAULT, 11}, MEMBER_LEFT, ENDING_CLEAN, ENDING_CRASH},
        {{OS_END_FAULT, 11}, MEMBER_REPORTED, ENDING_CLEAN, ENDING_CLEAN},
        {{OS_END_UNKNOWN, 0}, MEMBER_JOINED, ENDING_CRASH, ENDING_CRASH},
        {{OS_END_UNKNOWN, 0}, MEMBER_EXITING, ENDING_EXIT, ENDING_CLEAN},
        {{OS_END_EXITED, 0}, MEMBER_EXITING, ENDING_EXIT, ENDING_CLEAN},
        {{OS_END_EXITED, 3}, MEMBER_EXITING, ENDING_EXIT, ENDING_EXIT},
        {{OS_END_EXITED, 3}, MEMBER_JOINED, without_goodbye, without_goodbye},
        {{OS_END_INTERRUPTED, 15}, MEMBER_JOINED, ENDING_CLEAN, ENDING_CLEAN},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_THAT(ending_of_process(cases[i].end, cases[i].state, false) == cases[i].linked, "case %u",
                   (unsigned)i);
        CHECK_THAT(ending_of_process(cases[i].end, cases[i].state, true) == cases[i].launched, "case %u",
                   (unsigned)i);
    }
}

static void a_fault_is_the_cause_unless_it_was_mended(void)
{
    const os_end well = {OS_END_EXITED, 0};
    const os_end one = {OS_END_EXITED, 1};
    const os_end five = {OS_END_EXITED, 5};
    const os_end same = {OS_END_FAULT, SIGSEGV};
    const os_end aborted = {OS_END_FAULT, SIGABRT};
    const os_end closed = {OS_END_INTERRUPTED, SIGTERM};
    const os_end unseen = {OS_END_UNKNOWN, 0};
    const struct {
        fault_facts fault;
        os_end end;
        fault_blame blame;
    } cases[] = {
        {{FAULT_NONE, SIGSEGV, .is_fresh = true}, same, BLAME_NONE},
        {{FAULT_FATAL, SIGSEGV, .seems_left = true}, well, BLAME_SURE},
        /* A handler that leaves unseen, or shows a dialog. */
        {{FAULT_OPEN, .code = SIGSEGV}, well, BLAME_SURE},
        {{FAULT_OPEN, .code = SIGSEGV}, aborted, BLAME_SURE},
        {{FAULT_OPEN, .code = SIGSEGV}, unseen, BLAME_SURE},
        {{FAULT_OPEN, SIGSEGV, .is_slow = true, .mends_faults = true}, closed, BLAME_SURE},
        /* A managed runtime. */
        {{FAULT_OPEN, SIGSEGV, .mends_faults = true}, closed, BLAME_NONE},
        {{FAULT_OPEN, SIGSEGV, .mends_faults = true}, well, BLAME_NONE},
        {{FAULT_OPEN, SIGSEGV, .mends_faults = true}, one, BLAME_LIKELY},
        {{FAULT_OPEN, SIGSEGV, .seems_left = true}, one, BLAME_NONE},
        {{FAULT_JUMPED, SIGSEGV, .is_fresh = true}, one, BLAME_NONE},
        {{FAULT_MENDED, SIGSEGV, .is_fresh = true}, one, BLAME_NONE},
        {{FAULT_MENDED, SIGSEGV, .is_fresh = true}, aborted, BLAME_NONE},
        {{FAULT_MENDED, .code = SIGSEGV}, same, BLAME_NONE},
        /* A handler that goes back to the default action and returns. */
        {{FAULT_MENDED, SIGSEGV, .is_fresh = true}, same, BLAME_IF_LATEST},
        {{FAULT_MENDED, SIGSEGV, .is_wines = true}, five, BLAME_IF_LATEST},
        {{FAULT_MENDED, SIGSEGV, .is_wines = true}, one, BLAME_NONE},
        {{FAULT_MENDED, SIGSEGV, .is_fresh = true}, five, BLAME_NONE},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_THAT(ending_blames(&cases[i].fault, cases[i].end) == cases[i].blame, "case %u", (unsigned)i);
    }
}

static void a_handler_runs_until_its_thread_shows_otherwise(void)
{
    enum { MARK = 0x8000000, BELOW = MARK - 0x1000, ABOVE = MARK + 0x100 };
    const fault_frame plain = {.mark_address = MARK, .blocks_signal = true};
    const fault_frame open = {.mark_address = MARK};
    const fault_frame apart = {.mark_address = MARK, .stack_bottom = MARK - 0x4000};
    const struct {
        fault_frame frame;
        handler_signs signs;
        handler_verdict verdict;
    } cases[] = {
        {{0}, {.thread_presents = true}, HANDLER_RUNS},
        {plain, {.sp = BELOW, .signal_is_unblocked = true}, HANDLER_RUNS},
        {plain, {.sp = BELOW, .thread_presents = true}, HANDLER_RUNS},
        {plain, {.sp = BELOW, .signal_is_unblocked = true, .has_jumped = true}, HANDLER_WAS_LEFT},
        {plain, {.sp = BELOW, .mark_has_changed = true}, HANDLER_WAS_LEFT},
        {plain, {.sp = ABOVE}, HANDLER_WAS_LEFT},
        {plain, {.thread_is_gone = true}, HANDLER_WAS_LEFT},
        {plain, {.game_presents = true}, HANDLER_RUNS},
        {plain, {.signal_is_unblocked = true}, HANDLER_SEEMS_LEFT},
        {open, {.signal_is_unblocked = true}, HANDLER_RUNS},
        {open, {.game_presents = true}, HANDLER_SEEMS_LEFT},
        {apart, {.sp = BELOW, .signal_is_unblocked = true, .has_jumped = true}, HANDLER_RUNS},
        {apart, {.sp = MARK - 0x5000}, HANDLER_WAS_LEFT},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_THAT(handler_judge(&cases[i].frame, &cases[i].signs) == cases[i].verdict, "case %u", (unsigned)i);
    }
}

static void the_right_end_decides_a_run(void)
{
    const os_end well = {OS_END_EXITED, 0};
    const os_end three = {OS_END_EXITED, 3};
    const os_end fault = {OS_END_FAULT, 11};
    const os_end interrupted = {OS_END_INTERRUPTED, 2};
    const int faulted = os_end_status(fault);
    const struct {
        run_facts facts;
        run_witness witness;
        ending_kind kind;
        int status;
    } cases[] = {
        {{.child = well}, WITNESS_CHILD, ENDING_CLEAN, 0},
        {{.child = well, .save_on_exit = true}, WITNESS_CHILD, ENDING_EXIT, 0},
        {{.child = three}, WITNESS_CHILD, ENDING_EXIT, 3},
        {{.child = fault}, WITNESS_CHILD, ENDING_CRASH, faulted},
        {{.child = interrupted}, WITNESS_CHILD, ENDING_CLEAN, os_end_status(interrupted)},
        /* A script neither hides nor spoils the status of its game. */
        {{.child = three, .game = well}, WITNESS_GAME, ENDING_CLEAN, 0},
        {{.child = well, .game = fault, .crashed = true}, WITNESS_GAME, ENDING_CRASH, faulted},
        {{.child = well, .crashed = true}, WITNESS_CHILD, ENDING_CLEAN, 1},
        /* A launcher with a window ends well, and its game dies before presenting. */
        {{.child = well, .game = well, .straggler = fault}, WITNESS_STRAGGLER, ENDING_CRASH, faulted},
        {{.child = three, .straggler = fault}, WITNESS_CHILD, ENDING_EXIT, 3},
        /* The game crashed and was started again. */
        {{.child = three, .renewed = true, .crashed = true}, WITNESS_CHILD, ENDING_CLEAN, 3},
        {{.child = well, .game = well, .earlier_game = fault, .renewed = true},
         WITNESS_GAME,
         ENDING_CLEAN,
         faulted},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run_verdict verdict = ending_of_run(&cases[i].facts);
        CHECK_THAT(verdict.witness == cases[i].witness && verdict.kind == cases[i].kind &&
                       verdict.status == cases[i].status,
                   "case %u", (unsigned)i);
    }
}

static void a_minute_frozen_is_not_idleness(void)
{
    idleness idle = {0};
    int64_t now_ns = 100 * NS_PER_SECOND;
    idleness_look(&idle, 1, now_ns);
    for (int look = 1; look <= 50; look++) {
        CHECK(idleness_look(&idle, 1, now_ns += 20 * NS_PER_MS) == look * 20 * NS_PER_MS);
    }
    CHECK(idleness_look(&idle, 1, now_ns += 60 * NS_PER_SECOND) == 0);
    CHECK(idleness_look(&idle, 1, now_ns += NS_PER_MS) == NS_PER_MS && idleness_look(&idle, 2, now_ns + 1) == 0);
}

int main(void)
{
    RUN(each_end_has_the_reason_of_the_manual);
    RUN(a_fault_is_the_cause_unless_it_was_mended);
    RUN(a_handler_runs_until_its_thread_shows_otherwise);
    RUN(the_right_end_decides_a_run);
    RUN(a_minute_frozen_is_not_idleness);
    return 0;
}
