/* The backend of a system whose threads we cannot read. It says so. */
#include "stacks/backend.h"

#include "stacks/symbols.h"

static void *refuse(problem *why)
{
    problem_set(why, "no stacks on this system: crashcam cannot read native threads or debug files here");
    return NULL;
}

stack_snapshot *stack_snapshot_take(const stack_target *target, problem *why)
{
    (void)target;
    return refuse(why);
}

stack_snapshot *stack_snapshot_from_copy(const stack_copy *copy, problem *why)
{
    (void)copy;
    return refuse(why);
}

stack_symbols *stack_symbols_open(const char *const *folders, size_t count, problem *why)
{
    (void)folders, (void)count;
    return refuse(why);
}

/* Nothing above gives an object, so these have none to work on. */

void stack_snapshot_free(stack_snapshot *snapshot)
{
    (void)snapshot;
}

void stack_snapshot_resolve(const stack_snapshot *snapshot, int64_t deadline_ns, stacks *out)
{
    (void)snapshot, (void)deadline_ns, (void)out;
}

void stack_symbols_close(stack_symbols *symbols)
{
    (void)symbols;
}

size_t stack_symbols_apply(const stack_symbols *symbols, uint32_t limit_ms, stacks *s)
{
    (void)symbols, (void)limit_ms, (void)s;
    return 0;
}
