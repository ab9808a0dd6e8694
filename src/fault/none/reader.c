/* For a system on which a process of the same user needs no leave to be read. */
#include "fault/fault.h"

void fault_admit_reader(os_process recorder)
{
    (void)recorder;
}
