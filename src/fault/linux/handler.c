/* Notes a fault, and then does what the kernel would have done: runs the game's handler, or ends the process. */
#include "fault/linux/handler.h"

#include "fault/linux/actions.h"
#include "fault/linux/copy.h"
#include "fault/linux/notes.h"
#include "fault/linux/signal_frame.h"
#include "fault/linux/signal_stack.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define OWN_FRAME __attribute__((noinline)) /* so that its locals are gone while the game's handler runs */

static bool sees_every_action, is_emulated;

void handler_prepare(bool is_hook)
{
    const char *preloads = getenv("LD_PRELOAD");
    void *list;
    size_t size;
    /* Valgrind shows in the environment, and qemu-user by a call that it leaves out on purpose. */
    is_emulated = (preloads && strstr(preloads, "vgpreload")) ||
                  (syscall(SYS_get_robust_list, 0, &list, &size) != 0 && errno == ENOSYS);
    sees_every_action = is_hook;
}

/* The signal comes again, as it was, once we have returned to where it struck. Left to recur by itself, a fault
 * might not: another thread can have mapped the page meanwhile. */
OWN_FRAME static void die(const fault_signal *signal)
{
    int error = errno;
    /* No handler of another signal may take this thread away while it waits for the recorder. */
    sigset_t all;
    sigfillset(&all);
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &all, &before);
    notes_die(signal);
    actions_restore_default(signal->number);
    /* An emulator takes a queued fault for one of its own. */
    if (!signal->info || is_emulated ||
        syscall(SYS_rt_tgsigqueueinfo, getpid(), syscall(SYS_gettid), signal->number, signal->info) != 0) {
        raise(signal->number);
    }
    if (!signal->is_from_kernel) {
        sigaddset(&before, signal->number);
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    errno = error;
}

static void dispatch(const fault_signal *signal, siginfo_t *info, void *context)
{
    game_action action = actions_take(signal->number);
    if (!action.handler) {
        die(signal);
        return;
    }
    int error = errno;
    volatile int64_t mark = 0;
    held_fault *held = notes_open(signal, &mark, action.blocks_signal && signal->is_from_kernel);
    errno = error;

    action.handler(signal->number, info, context);

    error = errno;
    bool is_routine = notes_close(held, signal);
    if (!is_routine && !sees_every_action && notes_are_kept()) {
        actions_cover_default(signal->number);
    }
    errno = error;
}

static void enter_from_kernel(int number, siginfo_t *info, void *context)
{
    dispatch(&(fault_signal){number, info, context, true}, info, context);
}

/* A later handler that passes a signal on may give us the number alone, and rubbish for the rest. */
OWN_FRAME static void enter_from_handler(int number, siginfo_t *info, void *context)
{
    bool is_whole = copy_is_readable((uintptr_t)info, sizeof *info) && info->si_signo == number &&
                    copy_is_readable((uintptr_t)context, offsetof(ucontext_t, uc_sigmask) + sizeof(uint64_t));
    dispatch(&(fault_signal){number, is_whole ? info : NULL, is_whole ? context : NULL, false}, info, context);
}

/* Wine runs 32-bit code in a 64-bit process with a segment of its own in place of the C library's, and its handler
 * puts that right. Until then even errno is out of reach. */
static bool has_foreign_thread_pointer(void)
{
    uint16_t selector = 0;
#ifdef __x86_64__
    __asm__ volatile("mov %%fs, %0" : "=r"(selector));
#endif
    return selector != 0;
}

/* We ask for the signal stack in order to see an overflow, and give one to threads that had none. */
static bool is_here_through_us(const game_action *action, const ucontext_t *context)
{
    return signal_frame_is_on_top_of_signal_stack(context) &&
           (!action->wants_signal_stack || signal_stack_is_ours(&context->uc_stack));
}

void handler_enter(int number, siginfo_t *info, void *context)
{
    void *return_address = __builtin_return_address(0);
    game_action action = actions_peek(number);
    if (action.handler && has_foreign_thread_pointer()) {
        action.handler(number, info, context);
        return;
    }
    if (!signal_frame_is_kernels(info, context, __builtin_frame_address(0), return_address) ||
        info->si_signo != number) {
        enter_from_handler(number, info, context);
        return;
    }
    if (action.handler && is_here_through_us(&action, context)) {
        if (!signal_frame_has_room(info, context)) {
            /* The kernel could not have run the game's handler either. */
            die(&(fault_signal){number, info, context, true});
            return;
        }
        /* One that asks for a signal stack stays: a runtime such as Go's takes ours for its own, and the stack
         * that was interrupted may be tiny. */
        if (!action.wants_signal_stack) {
            signal_frame_move(number, info, context, return_address, enter_from_kernel);
        }
    }
    enter_from_kernel(number, info, context);
}
