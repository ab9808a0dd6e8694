/* What was copied from a Linux process. */
#ifndef CRASHCAM_STACKS_LINUX_SNAPSHOT_H
#define CRASHCAM_STACKS_LINUX_SNAPSHOT_H

#include "stacks/backend.h"
#include "stacks/linux/maps.h"

#include <string.h>

typedef struct memory_copy {
    uint64_t address;
    size_t size;
    uint8_t *bytes;
} memory_copy;

typedef struct thread_copy {
    uint64_t id; /* as the game knows it */
    char name[64];
    bool crashed, presents;
    stack_registers registers;
    memory_copy stack;
    memory_copy interrupted_stack; /* if `stack` is a signal handler's own */
} thread_copy;

struct stack_snapshot {
    thread_copy threads[STACKS_MAX_THREADS];
    size_t thread_count;
    address_space space;
    memory_copy vdso;
    /* Descriptors or -1, which keep the game's view of its files for after its death. */
    int root, mounts, program;
    stacks remarks; /* only its notes */
};

/* Null for want of memory. */
stack_snapshot *snapshot_create(void);

/* 0 for a machine that we do not know. */
static inline size_t stack_word_bytes(const stack_registers *registers)
{
    uint32_t machine = registers->machine;
    return machine == STACK_MACHINE_I386                                         ? 4
           : machine == STACK_MACHINE_X86_64 || machine == STACK_MACHINE_AARCH64 ? 8
                                                                                 : 0;
}

/* Every machine that we know is little-endian. */
static inline uint64_t stack_word(const uint8_t *bytes, size_t word_bytes)
{
    uint64_t wide;
    uint32_t narrow;
    return word_bytes == 8 ? (memcpy(&wide, bytes, 8), wide) : (memcpy(&narrow, bytes, 4), narrow);
}

#endif
