/* What a handler in an x64 game and the recorder both need. Inline, and with no lock or heap, for the game's side.
 */
#ifndef CRASHCAM_STACKS_WINDOWS_CONTEXT_H
#define CRASHCAM_STACKS_WINDOWS_CONTEXT_H

#include "stacks/fault.h"

#include <stddef.h>
#include <windows.h>

/* The `modules` of a stack_copy are a row of these. After each come `path_length` UTF-16 units, with no padding.
 */
typedef struct copied_module {
    uint64_t base;
    uint32_t size, stamp, checksum;
    uint32_t path_length;
} copied_module;

enum { CONTEXT_GENERAL_REGISTERS = 16, CONTEXT_UNWOUND = CONTEXT_AMD64 | 3 /* control and integer registers */ };

/* Where in a CONTEXT the register with this DWARF number is. */
static inline size_t context_offset_of(size_t number)
{
    static const size_t first[] = {offsetof(CONTEXT, Rax), offsetof(CONTEXT, Rdx), offsetof(CONTEXT, Rcx),
                                   offsetof(CONTEXT, Rbx), offsetof(CONTEXT, Rsi), offsetof(CONTEXT, Rdi),
                                   offsetof(CONTEXT, Rbp), offsetof(CONTEXT, Rsp)};
    return number < 8 ? first[number] : offsetof(CONTEXT, R8) + (number - 8) * sizeof(DWORD64);
}

static inline void stack_registers_from_context(stack_registers *out, const CONTEXT *context)
{
    *out = (stack_registers){.machine = STACK_MACHINE_X86_64, .pc = context->Rip, .sp = context->Rsp};
    for (size_t i = 0; i < CONTEXT_GENERAL_REGISTERS; i++) {
        out->general[i] = *(const DWORD64 *)((const char *)context + context_offset_of(i));
    }
}

static inline void stack_registers_to_context(const stack_registers *registers, CONTEXT *out)
{
    *out = (CONTEXT){.ContextFlags = CONTEXT_UNWOUND, .Rip = registers->pc};
    for (size_t i = 0; i < CONTEXT_GENERAL_REGISTERS; i++) {
        *(DWORD64 *)((char *)out + context_offset_of(i)) = registers->general[i];
    }
    out->Rsp = registers->sp;
}

/* How much can be read from the stack pointer up, and where that starts: after an overflow the pointer is in the
 * guard pages or beyond them. Touching a guard page would use it up. */
static inline size_t stack_extent(HANDLE process, uint64_t sp, size_t most_bytes, uint64_t *start)
{
    MEMORY_BASIC_INFORMATION region;
    for (*start = sp;
         *start - sp < most_bytes && VirtualQueryEx(process, (void *)*start, &region, sizeof region);) {
        uint64_t end = (uint64_t)region.BaseAddress + region.RegionSize;
        if (region.State == MEM_COMMIT && !(region.Protect & (PAGE_GUARD | PAGE_NOACCESS))) {
            return end - *start < most_bytes ? end - *start : most_bytes;
        }
        *start = end;
    }
    return 0;
}

#endif
