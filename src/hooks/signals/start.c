/* Starts the fault handlers in each process under `crashcam run`, before its main. A process does not join the
 * recording for this, and takes no place in it unless it faults. */
#include "channel/outer_run.h"
#include "channel/status.h"
#include "fault/linux/hook.h"
#include "hooks/signals/next.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/prctl.h>

/* Unlike the hook of exit, this sees a return from main. */
static void at_exit(int status, void *unused)
{
    (void)unused;
    notes_exit(&status);
}

static channel *_Atomic watched;

/* Takes the channel, which may be null. */
static void watch(channel *c)
{
    if (!c || !channel_settings(c)->stacks) {
        channel_close(c);
    } else if (atomic_exchange(&watched, c)) {
        notes_move(c);
    } else {
        on_exit(at_exit, NULL);
        fault_start_as_hook(c);
    }
}

/* It goes by the name alone. Asking `run` for a way out of a sandbox restarts the recording, which only a game
 * may. */
__attribute__((constructor)) static void start(void)
{
    static atomic_flag has_started = ATOMIC_FLAG_INIT;
    if (atomic_flag_test_and_set(&has_started)) {
        return;
    }
    int error = errno;
    char name[OS_SHARED_NAME_SIZE];
    problem why;
    next_find_all();
    watch(os_get_environment(OS_CHANNEL_VARIABLE, name, sizeof name) ? channel_open(name, &why) : NULL);
    errno = error;
}

/* FAULT_HOOK_EXPORT. A game can start its recording from a constructor that runs before ours. */
STAND_IN(bool, crashcam_hook_watches_faults, (void))
{
    start();
    /* The caller has just joined the run, so there is a way to it now, if the name led nowhere or to old memory.
     */
    problem why;
    if (!watched || channel_stop_is_asked(watched)) {
        watch(channel_find_outer_run(&why).channel);
    }
    return notes_are_kept();
}

STAND_IN(int, prctl, (int option, ...))
{
    unsigned long words[4];
    va_list arguments;
    va_start(arguments, option);
    for (int i = 0; i < 4; i++) {
        words[i] = va_arg(arguments, unsigned long);
    }
    va_end(arguments);
    int result = NEXT(prctl)(option, words[0], words[1], words[2], words[3]);
    if (option == PR_SET_PTRACER) {
        tracer_note_games_choice(words[0]);
    }
    return result;
}
