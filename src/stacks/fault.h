/* What a fault handler knows, as plain data that has one layout in 32-bit and 64-bit programs and can lie in
 * shared memory. It needs no code, so the game's side may include it. linux/context.h fills it. */
#ifndef CRASHCAM_STACKS_FAULT_H
#define CRASHCAM_STACKS_FAULT_H

#include <stdint.h>

typedef enum stack_machine {
    STACK_MACHINE_UNKNOWN, /* there are no registers */
    STACK_MACHINE_X86_64,
    STACK_MACHINE_I386,
    STACK_MACHINE_AARCH64
} stack_machine;

enum { STACK_GENERAL_REGISTERS = 32 };

typedef struct stack_registers {
    uint32_t machine; /* stack_machine */
    uint32_t unused;
    uint64_t pc, sp;
    /* By DWARF number, on Windows too. The stack pointer's place here is not read.
     *   x86-64   rax rdx rcx rbx rsi rdi rbp rsp r8..r15
     *   i386     eax ecx edx ebx esp ebp esi edi
     *   AArch64  x0..x30 sp */
    uint64_t general[STACK_GENERAL_REGISTERS];
} stack_registers;

typedef struct stack_fault {
    uint64_t thread;      /* as the game knows it, in its own pid namespace */
    uint64_t address;     /* that the faulting instruction used */
    uint64_t record;      /* Windows: where the EXCEPTION_POINTERS are in the game, or 0 */
    uint32_t code;        /* the signal or the exception */
    uint32_t has_address; /* 0 for abort, and for a signal that was sent */
    stack_registers registers;
} stack_fault;

_Static_assert(sizeof(stack_fault) == 312, "games and recorders of different releases share this layout");

#endif
