/* Follows each thread's latest fault, and tells the channel how it stands. */
#include "fault/linux/notes.h"

#include "channel/handler.h"
#include "fault/linux/copy.h"
#include "fault/linux/held.h"
#include "fault/linux/signal_stack.h"
#include "fault/linux/tracer.h"
#include "os/linux/proc.h"
#include "stacks/linux/context.h"

#include <pthread.h>

static struct {
    _Atomic(channel *) channel;
    _Atomic uint32_t users;
    _Atomic uint32_t pid, realm;
    _Atomic uint32_t exiting_thread, dying_thread;
    _Atomic bool mends;
} notes;

/* ---- The channel ---- */

static void give_back(void)
{
    notes.users--;
}

static channel *borrow(void)
{
    notes.users++;
    channel *c = notes.channel;
    if (!c) {
        give_back();
    }
    return c;
}

/* The child of a vfork or a raw clone shares or copies our memory, and is not the process that it speaks of. */
static channel *borrow_in_own_process(void)
{
    return notes_are_of_this_process() ? borrow() : NULL;
}

/* The kernel's number, which the id of a thread's clock holds. A system call would add a quarter to a fault. */
static uint32_t this_thread(void)
{
    clockid_t clock = -1;
    pthread_getcpuclockid(pthread_self(), &clock);
    return ~(uint32_t)clock >> 3;
}

static os_process this_process(void)
{
    return (os_process){.pid = notes.pid, .realm = notes.realm};
}

void notes_start_afresh(bool keep_channel)
{
    held_clear();
    notes.channel = keep_channel ? notes.channel : NULL;
    notes.users = notes.exiting_thread = notes.dying_thread = notes.realm = 0;
    notes.pid = os_pid();
}

bool notes_start(channel *c)
{
    if (notes.channel) {
        return false;
    }
    held_clear();
    channel *none = NULL;
    notes.exiting_thread = 0;
    notes.pid = os_pid();
    notes.realm = proc_realm();
    return atomic_compare_exchange_strong(&notes.channel, &none, c);
}

bool notes_stop(const channel *c)
{
    channel *ours = (channel *)c;
    /* A fault handler that shuts the game down stops the recording on its way out. */
    if (notes.channel == c) {
        notes_exit(NULL);
    }
    if (!atomic_compare_exchange_strong(&notes.channel, &ours, NULL)) {
        return false;
    }
    /* Bounded, since the handler of another signal can have jumped out of ours. */
    for (int waited_ms = 0; notes.users && waited_ms < 2 * FAULT_DUMP_PATIENCE_MS; waited_ms++) {
        os_sleep_ms(1);
    }
    return true;
}

void notes_move(channel *c)
{
    notes.channel = c;
}

bool notes_are_kept(void)
{
    return notes.channel != NULL;
}

bool notes_are_of_this_process(void)
{
    return notes_are_kept() && notes.pid == os_pid();
}

static void await_dump(channel *c, fault_ticket ticket)
{
    tracer_admit_recorder(c);
    channel_await_dump(c, ticket);
}

/* ---- A fault ---- */

/* Of the calling thread, whose stack pointer and signal mask are given. Notes a handler that was left as such. */
static bool is_in_handler(channel *c, held_fault *held, uint32_t thread, uintptr_t sp, const sigset_t *mask)
{
    if (!held || held_phase(held) == PHASE_OVER) {
        return false;
    }
    uintptr_t mark = (uintptr_t)held->frame.mark_address;
    handler_signs signs = {.sp = sp,
                           .signal_is_unblocked = mask && sigismember(mask, held->number) == 0,
                           .has_jumped = held_phase(held) == PHASE_JUMPED};
    if (!sp || handler_holds(&held->frame, sp)) {
        signs.mark_has_changed =
            !copy_is_readable(mark, sizeof(int64_t)) || *(const volatile int64_t *)mark != held->time_ns;
    }
    if (handler_judge(&held->frame, &signs) == HANDLER_RUNS) {
        return true;
    }
    notes.mends = true;
    channel_set_fault_state(c, held->ticket, FAULT_MENDED);
    held_set_phase(held, thread, PHASE_OVER);
    return false;
}

static void describe(const fault_signal *signal, fault_note *note)
{
    if (signal->info) {
        stack_fault_from_signal(&note->fault, this_thread(), signal->info, signal->context);
    } else {
        note->fault = (stack_fault){.thread = this_thread(), .code = (uint32_t)signal->number};
    }
    note->time_ns = os_now_ns();
    note->frame = (fault_frame){.mends_faults = notes.mends};
}

static const sigset_t *interrupted_mask(const fault_signal *signal)
{
    return signal->context ? &signal->context->uc_sigmask : NULL;
}

static void hold(channel *c, held_fault *held, fault_note *note)
{
    notes.realm = notes.realm ? notes.realm : proc_realm();
    note->process = this_process();
    held->ticket = channel_open_fault(c, note, held->ticket);
    held->number = (int)note->fault.code;
    held->frame = note->frame;
    held->time_ns = note->time_ns;
    held->pc = note->fault.registers.pc;
    held->sp = note->fault.registers.sp;
    held->address = note->fault.address;
    held->returned_ns = 0;
    held->is_copied = held->has_nested = held->was_diverted = false;
}

static void copy_once(channel *c, held_fault *held)
{
    if (!held->is_copied) {
        held->is_copied = true;
        copy_keep(c, held->ticket, this_process(), (uintptr_t)held->sp);
    }
}

static held_fault *open_in(channel *c, const fault_signal *signal, volatile int64_t *mark, bool blocks_signal)
{
    fault_note note;
    describe(signal, &note);
    uint32_t thread = (uint32_t)note.fault.thread;
    held_fault *held = held_by(thread);
    if (is_in_handler(c, held, thread, (uintptr_t)note.fault.registers.sp, interrupted_mask(signal))) {
        held->has_nested = true;
        return NULL;
    }
    /* An exit would catch such a thread in the middle of a fault that it was going to mend. */
    bool is_routine = notes.mends && notes.exiting_thread && notes.exiting_thread != thread;
    if (is_routine || (!held && notes.pid != os_pid())) {
        return NULL;
    }
    held = held && held_set_phase(held, thread, PHASE_RUNNING) ? held : held_take(c, thread);
    if (!held) {
        return NULL;
    }
    const stack_t *stack = signal->context ? &signal->context->uc_stack : &(stack_t){0};
    *mark = note.time_ns;
    note.frame.mark_address = (uintptr_t)mark;
    note.frame.stack_bottom =
        (uintptr_t)mark - (uintptr_t)stack->ss_sp < stack->ss_size ? (uintptr_t)stack->ss_sp : 0;
    note.frame.blocks_signal = blocks_signal;
    note.frame.mends_faults = notes.mends;
    hold(c, held, &note);
    if (copy_is_worthwhile(held->pc, held->sp, note.time_ns)) {
        copy_once(c, held);
    }
    return held;
}

held_fault *notes_open(const fault_signal *signal, volatile int64_t *mark, bool blocks_signal)
{
    channel *c = borrow();
    held_fault *held = c ? open_in(c, signal, mark, blocks_signal) : NULL;
    if (c) {
        give_back();
    }
    return held;
}

static bool was_raised(const fault_signal *signal)
{
    const siginfo_t *info = signal->info;
    return info && (info->si_code == SI_TKILL || info->si_code == SI_USER) && (uint32_t)info->si_pid == os_pid();
}

bool notes_close(held_fault *held, const fault_signal *signal)
{
    /* A handler that forks returns twice, and the child has started afresh. */
    uint32_t thread = held ? held->holder / PHASES : 0;
    channel *c = thread ? borrow() : NULL;
    bool is_routine = c && !held->is_copied;
    if (c) {
        channel_set_fault_state(c, held->ticket, FAULT_MENDED);
        /* If this is abort, it goes on to end the process where no handler sees it. */
        if (signal->number == SIGABRT && held->is_copied && was_raised(signal)) {
            await_dump(c, held->ticket);
        }
        give_back();
    }
    if (thread) {
        if (held->is_copied && signal->context) {
            stack_registers resumed;
            stack_registers_from_context(&resumed, signal->context);
            held->was_diverted = resumed.pc != held->pc;
        }
        held->returned_ns = os_now_ns();
        atomic_store_explicit(&notes.mends, true, memory_order_relaxed);
        held_set_phase(held, thread, PHASE_OVER);
    }
    return is_routine;
}

void notes_jump(void)
{
    channel *c = held_any_runs() ? borrow() : NULL;
    if (!c) {
        return;
    }
    uint32_t thread = this_thread();
    held_fault *held = held_by(thread);
    if (held && held->has_nested) {
        /* Crash handlers guard their own work like this. */
        held->has_nested = false;
    } else if (held && held_phase(held) == PHASE_RUNNING) {
        channel_set_fault_state(c, held->ticket, FAULT_JUMPED);
        held_set_phase(held, thread, PHASE_JUMPED);
    }
    give_back();
}

/* ---- The end ---- */

/* The recorder reads the threads once, for the earliest fault that still stands. */
static void end_with(channel *c, held_fault *cause, const int *status)
{
    fault_ticket ticket = {CHANNEL_FAULTS, 0};
    for (held_fault *held = held_faults; held < held_faults + MOST_HELD; held++) {
        ticket = held_phase(held) == PHASE_RUNNING ? held->ticket : ticket;
        if (held->holder && status) {
            channel_note_fault_exit(c, held->ticket, (uint32_t)*status & 0xff);
        }
    }
    if (cause) {
        ticket = cause->ticket;
        copy_once(c, cause);
        if (status) {
            channel_note_fault_exit(c, ticket, (uint32_t)*status & 0xff);
        }
        channel_set_fault_state(c, ticket, FAULT_FATAL);
    }
    if (channel_fault_state(c, ticket) >= FAULT_FATAL) {
        await_dump(c, ticket);
    }
}

/* A handler that gives up often goes back to the default action and returns. The fault then recurs, or the signal
 * that it raised is delivered, at once and at the very same place. */
static bool is_an_echo(const channel *c, const held_fault *held, const fault_signal *signal,
                       const fault_note *note)
{
    const stack_fault *fault = &note->fault;
    return held && note->time_ns - held->returned_ns < 250 * NS_PER_MS && held->pc == fault->registers.pc &&
           held->sp == fault->registers.sp && (held->address == fault->address || was_raised(signal)) &&
           channel_fault_state(c, held->ticket) != FAULT_NONE;
}

/* Mono's handler returns into a function that it makes the faulting code seem to have called, and aborts there. */
static bool is_a_sequel(const channel *c, const held_fault *held, const fault_signal *signal,
                        const fault_note *note)
{
    return held && held->was_diverted && signal->number == SIGABRT && was_raised(signal) &&
           note->fault.registers.sp < held->sp &&
           copy_still_stands(c, held->ticket, (uintptr_t)held->pc, (uintptr_t)held->sp);
}

/* Apart from the waiting, so that a small signal stack need not hold both. */
__attribute__((noinline)) static held_fault *find_cause(channel *c, const fault_signal *signal, held_fault *spare)
{
    fault_note note;
    describe(signal, &note);
    uint32_t thread = (uint32_t)note.fault.thread;
    held_fault *held = held_by(thread);
    if (is_in_handler(c, held, thread, (uintptr_t)note.fault.registers.sp, interrupted_mask(signal)) ||
        is_an_echo(c, held, signal, &note) || is_a_sequel(c, held, signal, &note)) {
        return held;
    }
    hold(c, spare, &note);
    return spare;
}

void notes_die(const fault_signal *signal)
{
    channel *c = borrow_in_own_process();
    if (c) {
        notes.dying_thread = this_thread();
        held_fault spare = {.ticket.place = CHANNEL_FAULTS};
        end_with(c, find_cause(c, signal, &spare), &(int){128 + signal->number});
        give_back();
    }
}

/* Without us the process would be dead by now, so an exit must not get ahead and change its status. */
static void let_the_dying_go_first(void)
{
    uint32_t dying = notes.dying_thread;
    if (dying && dying != this_thread() && notes_are_of_this_process()) {
        os_sleep_ms(FAULT_DUMP_PATIENCE_MS + 1000);
    }
}

void notes_exit(const int *status)
{
    let_the_dying_go_first();
    /* Most processes never fault, and have nothing to say. */
    channel *c = held_faults[0].holder ? borrow_in_own_process() : NULL;
    if (!c) {
        return;
    }
    uint32_t thread = this_thread();
    notes.exiting_thread = thread;
    held_fault *held = held_by(thread);
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    /* The handler of an alarm that a crash handler has set may be on another stack than that one. */
    uintptr_t sp = held && !held->frame.stack_bottom && signal_stack_is_in_use() ? 0 : (uintptr_t)&mask;
    end_with(c, is_in_handler(c, held, thread, sp, &mask) ? held : NULL, status);
    give_back();
}
