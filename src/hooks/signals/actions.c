/* Stands in front of sigaction and its relatives. The game's call goes through as it is, so the C library and the
 * kernel check it and fill it in as ever; then our handler takes the place of what it installed. */
#include "fault/linux/hook.h"
#include "hooks/signals/next.h"

#include <errno.h>
#include <sched.h>

typedef void plain_handler(int number);

static atomic_flag busy = ATOMIC_FLAG_INIT;

/* Bounded, since the holder may be the code that a signal interrupted, or a thread that a fork left behind. */
static void lock(void)
{
    int error = errno;
    for (int tries = 0; atomic_flag_test_and_set(&busy) && tries < 1000; tries++) {
        sched_yield();
    }
    errno = error;
}

static void cover_and_unlock(int number, bool was_set)
{
    int error = errno;
    if (was_set && notes_are_of_this_process()) {
        actions_cover(number);
    }
    atomic_flag_clear(&busy);
    errno = error;
}

static bool is_watched(int number)
{
    return actions_is_fault(number) && notes_are_kept();
}

STAND_IN(int, sigaction, (int number, const struct sigaction *action, struct sigaction *old))
{
    if (!is_watched(number)) {
        return NEXT(sigaction)(number, action, old);
    }
    lock();
    int result = NEXT(sigaction)(number, action, old);
    if (result == 0 && old) {
        actions_disguise(number, old);
    }
    cover_and_unlock(number, action != NULL);
    return result;
}

static plain_handler *set_handler(plain_handler *(*next)(int, plain_handler *), int number, plain_handler *handler)
{
    if (!is_watched(number)) {
        return next(number, handler);
    }
    lock();
    struct sigaction old = {.sa_handler = next(number, handler)};
    actions_disguise(number, &old);
    cover_and_unlock(number, true);
    return old.sa_handler;
}

#define LIKE_SIGNAL(name)                                                 \
    STAND_IN(plain_handler *, name, (int number, plain_handler *handler)) \
    {                                                                     \
        return set_handler(NEXT(name), number, handler);                  \
    }

LIKE_SIGNAL(signal)
LIKE_SIGNAL(bsd_signal)
LIKE_SIGNAL(ssignal)
LIKE_SIGNAL(sysv_signal)
LIKE_SIGNAL(__sysv_signal)
LIKE_SIGNAL(sigset)
