/* What victim.c's fault handler sends to stacks_tool.c: this, the stack, and then the text of its maps. */
#ifndef CRASHCAM_TESTS_STACKS_VICTIM_H
#define CRASHCAM_TESTS_STACKS_VICTIM_H

#include "stacks/fault.h"

/* The victim ends its sending, and waits until the tool closes this socket. */
enum { VICTIM_SOCKET = 9 };

typedef struct victim_message {
    stack_fault fault; /* with code 0 it only names a thread of a victim that hangs */
    uint64_t stack_address, stack_size;
} victim_message;

/* In victim_cxx.cpp, if it is linked in. */
#ifdef __cplusplus
extern "C"
#endif
    __attribute__((weak)) void
    die_in_cxx(const char *how);

#endif
