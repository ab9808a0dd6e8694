/* For a system on which we have no fault handlers. */
#include "fault/fault.h"

#include "channel/log.h"

void fault_start(channel *c)
{
    channel_log(c, CRASHCAM_LOG_INFO, "reports have no stacks on this system");
}

void fault_stop(const channel *c)
{
    (void)c;
}

bool fault_prepare_thread(void)
{
    return true;
}
