/* What was copied from a Windows process. */
#ifndef CRASHCAM_STACKS_WINDOWS_SNAPSHOT_H
#define CRASHCAM_STACKS_WINDOWS_SNAPSHOT_H

#include "stacks/backend.h"
#include "stacks/windows/context.h"

typedef struct thread_copy {
    uint64_t id;
    char name[64];
    bool crashed, presents;
    stack_registers registers;
    uint64_t stack_address;
    size_t stack_size;
    uint8_t *stack;
} thread_copy;

/* By these a file is known for the one that was loaded. */
typedef struct module_file {
    char *path;
    uint32_t stamp, checksum;
} module_file;

struct stack_snapshot {
    thread_copy threads[STACKS_MAX_THREADS]; /* the crashed one first, then the presenting one */
    size_t thread_count;
    uint32_t fault_code;
    stacks known; /* its modules and notes */
    module_file files[STACKS_MAX_MODULES];
};

/* Null, with the reason, for want of memory. */
stack_snapshot *snapshot_create(problem *why);
/* `path` has `module->path_length` UTF-16 units, and need not be aligned. Null past the limit. */
stack_module *snapshot_add_module(stack_snapshot *s, const copied_module *module, const void *path);

#endif
