/* For a system that shows nothing of a thread without stopping it. */
#include "os/glance.h"

os_glance os_glance_at(os_process process, uint64_t thread, uint64_t address)
{
    (void)process, (void)thread, (void)address;
    return (os_glance){0};
}
