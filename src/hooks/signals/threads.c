/* Gives each new thread a signal stack, and hides that from the game. */
#include "fault/linux/hook.h"
#include "hooks/signals/next.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

typedef struct thread_start {
    any_function *run;
    void *argument;
} thread_start;

/* Null if the thread is to start as it is. */
static thread_start *wrap(any_function *run, void *argument)
{
    thread_start *start = notes_are_kept() ? malloc(sizeof *start) : NULL;
    if (start) {
        *start = (thread_start){run, argument};
    }
    return start;
}

static thread_start unwrap(thread_start *wrapped)
{
    thread_start start = *wrapped;
    free(wrapped);
    signal_stack_give();
    errno = 0;
    return start;
}

static void *enter_posix_thread(void *wrapped)
{
    thread_start start = unwrap(wrapped);
    return ((void *(*)(void *))start.run)(start.argument);
}

static int enter_c11_thread(void *wrapped)
{
    thread_start start = unwrap(wrapped);
    return ((int (*)(void *))start.run)(start.argument);
}

static int free_on_failure(thread_start *start, int error)
{
    if (error) {
        free(start);
    }
    return error;
}

STAND_IN(int, pthread_create,
         (pthread_t * thread, const pthread_attr_t *attributes, void *(*run)(void *), void *argument))
{
    thread_start *start = wrap((any_function *)run, argument);
    return start ? free_on_failure(start, NEXT(pthread_create)(thread, attributes, enter_posix_thread, start))
                 : NEXT(pthread_create)(thread, attributes, run, argument);
}

STAND_IN(int, thrd_create, (void *thread, int (*run)(void *), void *argument))
{
    thread_start *start = wrap((any_function *)run, argument);
    return start ? free_on_failure(start, NEXT(thrd_create)(thread, enter_c11_thread, start))
                 : NEXT(thrd_create)(thread, run, argument);
}

STAND_IN(int, sigaltstack, (const stack_t *stack, stack_t *old))
{
    stack_t now;
    int result = NEXT(sigaltstack)(stack, old);
    if (result != 0 || !notes_are_kept()) {
        return result;
    }
    if (old && signal_stack_is_ours(old)) {
        *old = (stack_t){.ss_flags = SS_DISABLE};
    }
    /* Asked again, since `stack` and `old` may be one. */
    if (stack && NEXT(sigaltstack)(NULL, &now) == 0 && now.ss_flags & SS_DISABLE) {
        signal_stack_put_back();
    }
    return result;
}
