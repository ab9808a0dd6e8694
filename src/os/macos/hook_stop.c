/* The flag that stops the hooks, on macOS. No hook is loaded there, so it need only serve this copy's passive
 * recordings. */
#include "os/hook_stop.h"

#include <stdatomic.h>

static atomic_bool raised;

void os_hook_stop_raise(void)
{
    raised = true;
}

void os_hook_stop_watch(void)
{
}

bool os_hook_stop_is_raised(void)
{
    return raised;
}
