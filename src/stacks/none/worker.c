/* For a system that never starts the command as a worker. */
#include "stacks/worker.h"

int stack_worker_main(int count, char **arguments)
{
    (void)count, (void)arguments;
    return 2;
}
