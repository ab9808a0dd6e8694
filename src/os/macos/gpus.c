/* VideoToolbox chooses its own GPU, so there is nothing to list. */
#include "os/gpus.h"

void os_list_gpus(os_gpus *gpus)
{
    gpus->count = 0;
}
