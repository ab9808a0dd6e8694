/* For a system that has no minidumps. */
#include "stacks/minidump.h"

void *minidump_take(const stack_target *target, void (*show_life)(void *user), void *user, size_t *size,
                    problem *why)
{
    (void)target, (void)show_life, (void)user, (void)size;
    problem_set(why, "there is no minidump: they are made only on Windows");
    return NULL;
}
