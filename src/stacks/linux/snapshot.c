/* Makes and frees a snapshot, and fills one from what a fault handler copied by itself. */
#include "stacks/linux/snapshot.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

stack_snapshot *snapshot_create(void)
{
    stack_snapshot *s = calloc(1, sizeof *s);
    if (s) {
        s->root = s->mounts = s->program = -1;
    }
    return s;
}

void stack_snapshot_free(stack_snapshot *s)
{
    if (!s) {
        return;
    }
    for (size_t i = 0; i < s->thread_count; i++) {
        free(s->threads[i].stack.bytes);
        free(s->threads[i].interrupted_stack.bytes);
    }
    const int descriptors[] = {s->root, s->mounts, s->program};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++) {
        if (descriptors[i] >= 0) {
            close(descriptors[i]);
        }
    }
    address_space_free(&s->space);
    free(s->vdso.bytes);
    free(s);
}

stack_snapshot *stack_snapshot_from_copy(const stack_copy *copy, problem *why)
{
    stack_snapshot *s = snapshot_create();
    uint8_t *bytes = s ? malloc(copy->stack_size + 1) : NULL;
    if (!bytes || !address_space_parse(&s->space, copy->modules, copy->modules_size)) {
        free(bytes);
        stack_snapshot_free(s);
        problem_set(why, "there was no memory for the stacks");
        return NULL;
    }
    if (copy->stack_size > 0) {
        memcpy(bytes, copy->stack, copy->stack_size);
    }
    thread_copy *thread = &s->threads[s->thread_count++];
    *thread = (thread_copy){.id = copy->fault.thread,
                            .crashed = true,
                            .registers = copy->fault.registers,
                            .stack = {copy->stack_address, copy->stack_size, bytes}};
    text_copy(thread->name, sizeof thread->name, copy->thread_name);
    return s;
}
