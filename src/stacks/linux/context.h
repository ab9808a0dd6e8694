/* Fills a stack_fault from the arguments of a signal handler. Inline and async-signal-safe, for the game's side.
 */
#ifndef CRASHCAM_STACKS_LINUX_CONTEXT_H
#define CRASHCAM_STACKS_LINUX_CONTEXT_H

#include "stacks/fault.h"

#include <signal.h>
#include <stddef.h>
#include <ucontext.h>

static inline void stack_registers_from_context(stack_registers *out, const ucontext_t *context)
{
    *out = (stack_registers){0};
#if defined(__x86_64__)
    static const int order[] = {REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP,
                                REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
        out->general[i] = (uint64_t)context->uc_mcontext.gregs[order[i]];
    }
    out->machine = STACK_MACHINE_X86_64;
    out->pc = (uint64_t)context->uc_mcontext.gregs[REG_RIP];
    out->sp = (uint64_t)context->uc_mcontext.gregs[REG_RSP];
#elif defined(__i386__)
    static const int order[] = {REG_EAX, REG_ECX, REG_EDX, REG_EBX, REG_ESP, REG_EBP, REG_ESI, REG_EDI};
    for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
        out->general[i] = (uint32_t)context->uc_mcontext.gregs[order[i]];
    }
    out->machine = STACK_MACHINE_I386;
    out->pc = (uint32_t)context->uc_mcontext.gregs[REG_EIP];
    out->sp = (uint32_t)context->uc_mcontext.gregs[REG_ESP];
#elif defined(__aarch64__)
    for (size_t i = 0; i < 31; i++) {
        out->general[i] = context->uc_mcontext.regs[i];
    }
    out->machine = STACK_MACHINE_AARCH64;
    out->pc = context->uc_mcontext.pc;
    out->sp = context->uc_mcontext.sp;
#else
    (void)context;
#endif
}

static inline void stack_fault_from_signal(stack_fault *out, uint64_t thread, const siginfo_t *info,
                                           const void *context)
{
    /* With SI_KERNEL, as for a non-canonical pointer, the processor names no address. */
    int has_address = info->si_code > 0 && info->si_code != SI_KERNEL;
    *out = (stack_fault){.thread = thread,
                         .address = has_address ? (uintptr_t)info->si_addr : 0,
                         .code = (uint32_t)info->si_signo,
                         .has_address = (uint32_t)has_address};
    stack_registers_from_context(&out->registers, context);
}

#endif
