/* Keeps the game's signal actions, and puts ours in their place with the same masks and flags. */
#include "fault/linux/actions.h"

#include "fault/linux/handler.h"
#include "os/text.h"

#include <stdatomic.h>

/* The flags that differ between the game's action and ours. The last is SA_RESTORER, which the C library adds. */
#define OUR_FLAGS (SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | 0x04000000)

static const int fault_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};

static struct {
    signal_handler *_Atomic handler;
    _Atomic unsigned flags;
    _Atomic bool blocks_signal;
    bool is_chained; /* to us, by a handler that came after ours */
} games[32];

/* glibc's other name for sigaction, which no hook or sanitizer takes over: we must see what the kernel has. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
extern int __sigaction(int, const struct sigaction *, struct sigaction *) __attribute__((weak));

static bool kernel_action(int number, const struct sigaction *action, struct sigaction *old)
{
    return (__sigaction ? __sigaction : sigaction)(number, action, old) == 0;
}

static bool is_ours(const struct sigaction *action)
{
    return action->sa_sigaction == handler_enter;
}

bool actions_is_fault(int number)
{
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++) {
        found = found || fault_signals[i] == number;
    }
    return found;
}

void actions_cover(int number)
{
    struct sigaction action;
    /* An ignored signal must stay so across exec. A handler of SIGSYS stands in for system calls, ours too. */
    if (!kernel_action(number, NULL, &action) || is_ours(&action) || action.sa_handler == SIG_IGN ||
        (number == SIGSYS && action.sa_handler != SIG_DFL)) {
        return;
    }
    games[number].flags = (unsigned)action.sa_flags;
    games[number].blocks_signal = !(action.sa_flags & SA_NODEFER) || sigismember(&action.sa_mask, number) == 1;
    games[number].handler = action.sa_sigaction;
    action.sa_sigaction = handler_enter;
    action.sa_flags = (int)(((unsigned)action.sa_flags & ~SA_RESETHAND) | SA_SIGINFO | SA_ONSTACK);
    kernel_action(number, &action, NULL);
}

void actions_cover_all(void)
{
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++) {
        /* In front of a handler that calls us, we would be a circle. */
        (games[fault_signals[i]].is_chained ? actions_cover_default : actions_cover)(fault_signals[i]);
    }
}

void actions_uncover_all(void)
{
    for (size_t i = 0; i < COUNT_OF(fault_signals); i++) {
        int number = fault_signals[i];
        struct sigaction action;
        if (!kernel_action(number, NULL, &action)) {
            continue;
        }
        games[number].is_chained = !is_ours(&action);
        if (is_ours(&action)) {
            actions_disguise(number, &action);
            kernel_action(number, &action, NULL);
        }
    }
}

void actions_cover_default(int number)
{
    struct sigaction action;
    if (kernel_action(number, NULL, &action) && action.sa_handler == SIG_DFL) {
        actions_cover(number);
    }
}

bool actions_game_has_handler(void)
{
    return games[SIGSEGV].handler != NULL;
}

void actions_disguise(int number, struct sigaction *action)
{
    if (is_ours(action)) {
        unsigned flags = games[number].flags;
        action->sa_sigaction = games[number].handler;
        action->sa_flags = (int)(((unsigned)action->sa_flags & ~OUR_FLAGS) | (flags & OUR_FLAGS));
        action->sa_restorer = flags ? action->sa_restorer : NULL;
    }
}

game_action actions_peek(int number)
{
    return (game_action){games[number].handler, games[number].flags & SA_ONSTACK, games[number].blocks_signal};
}

game_action actions_take(int number)
{
    game_action action = actions_peek(number);
    if (games[number].flags & SA_RESETHAND) {
        action.handler = atomic_exchange(&games[number].handler, NULL);
    }
    return action;
}

void actions_restore_default(int number)
{
    kernel_action(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}
