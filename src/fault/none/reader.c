/* For a system on which a process of the same user needs no leave to be read, and a hook always finds its run. */
#include "fault/fault.h"

void fault_remind_hook(void)
{
}

void fault_admit_reader(os_process recorder)
{
    (void)recorder;
}
