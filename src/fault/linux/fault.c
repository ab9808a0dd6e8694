/* Starts and stops the fault handlers on Linux. */
#include "fault/fault.h"

#include "channel/log.h"
#include "fault/linux/handler.h"
#include "fault/linux/hook.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

static bool is_hook;

static void in_child(void)
{
    notes_start_afresh(is_hook);
}

static void at_exit(void)
{
    notes_exit(NULL);
}

static void watch_this_process(void)
{
    pthread_atfork(NULL, NULL, in_child);
    atexit(at_exit);
}

static void start(channel *c)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!notes_start(c)) {
        return;
    }
    pthread_once(&once, watch_this_process);
    handler_prepare(is_hook);
    if (!signal_stack_give()) {
        channel_log(c, CRASHCAM_LOG_WARNING,
                    "there is no memory for a signal stack: an overflow will have no frames");
    }
    actions_cover_all();
    /* A handler that is there already may be another reporter's, whose own choice of tracer we cannot see. */
    if (is_hook || !actions_game_has_handler()) {
        tracer_admit_recorder(c);
    }
}

void fault_start_as_hook(channel *c)
{
    is_hook = true;
    start(c);
}

static bool hook_does_it(void)
{
    bool (*watches)(void) = (bool (*)(void))os_library_function(RTLD_DEFAULT, FAULT_HOOK_EXPORT);
    if (!watches) {
        dlerror();
    }
    return watches && watches();
}

void fault_start(channel *c)
{
    if (!channel_settings(c)->launched || !hook_does_it()) {
        start(c);
    }
}

void fault_remind_hook(void)
{
    hook_does_it();
}

void fault_stop(const channel *c)
{
    if (notes_stop(c)) {
        actions_uncover_all();
    }
}

void fault_admit_reader(os_process recorder)
{
    if (!actions_game_has_handler()) {
        tracer_admit(recorder);
    }
}

bool fault_prepare_thread(void)
{
    return signal_stack_give();
}
