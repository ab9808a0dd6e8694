/* Knows the kernel's signal frame on each processor, well enough to move it to another stack. */
#include "fault/linux/signal_frame.h"

#include "fault/linux/copy.h"
#include "stacks/linux/context.h"

enum {
    RED_ZONE_BYTES = 128,
    STATE_ALIGNMENT = 64, /* of the vector registers in the frame */
    OUR_FRAMES_BYTES = 2048
};

#define MOVED(pointer, distance) ((void *)((uintptr_t)(pointer) + (distance)))

#if defined(__x86_64__) || defined(__i386__)

/* The frame starts with the return address. On i386 the three arguments follow it. */
static uintptr_t frame_start(const siginfo_t *info, const void *context)
{
    return sizeof(void *) == 8 ? (uintptr_t)context - 8 : (uintptr_t)info - 16;
}

bool signal_frame_is_kernels(const siginfo_t *info, const void *context, const void *frame_address,
                             const void *return_address)
{
    (void)return_address;
    uintptr_t apart =
        sizeof(void *) == 8 ? (uintptr_t)info - (uintptr_t)context : (uintptr_t)context - (uintptr_t)info;
    return frame_start(info, context) == (uintptr_t)frame_address + sizeof(void *) && apart <= sizeof(ucontext_t);
}

static bool has_shadow_stack(void)
{
    /* rdsspd, which leaves the register alone where there is none. */
    uint32_t pointer = 0;
    __asm__ volatile(".byte 0xf3, 0x0f, 0x1e, 0xc8" : "+a"(pointer));
    return pointer != 0;
}

static void enter_moved(int number, siginfo_t *info, ucontext_t *context, uintptr_t distance, void *return_address,
                        signal_handler *next)
{
    (void)return_address;
    uintptr_t *start = (uintptr_t *)frame_start(info, context);
    if (context->uc_mcontext.fpregs) {
        context->uc_mcontext.fpregs = MOVED(context->uc_mcontext.fpregs, distance);
    }
#if defined(__x86_64__)
    __asm__ volatile("mov %0, %%rsp; jmp *%1"
                     :
                     : "c"(start), "a"(next), "D"(number), "S"(info), "d"(context)
                     : "memory");
#else
    start[1] = (uintptr_t)number;
    start[2] = (uintptr_t)info;
    start[3] = (uintptr_t)context;
    __asm__ volatile("mov %0, %%esp; jmp *%1" : : "d"(start), "c"(next), "a"(number) : "memory");
#endif
}

#elif defined(__aarch64__)

static uintptr_t frame_start(const siginfo_t *info, const void *context)
{
    (void)context;
    return (uintptr_t)info;
}

bool signal_frame_is_kernels(const siginfo_t *info, const void *context, const void *frame_address,
                             const void *return_address)
{
    const uint32_t asks_for_sigreturn = 0xd2801168; /* mov x8, #139 */
    return context == info + 1 && (uintptr_t)info - (uintptr_t)frame_address < OUR_FRAMES_BYTES &&
           *(const uint32_t *)return_address == asks_for_sigreturn;
}

static bool has_shadow_stack(void)
{
    /* chkfeat, which clears the bit of the guarded control stack if that is on. */
    register uint64_t features __asm__("x16") = 1;
    __asm__ volatile("hint #40" : "+r"(features));
    return features == 0;
}

/* Registers that do not fit the context lie behind it, and one of its records points to them. */
static void follow_extra_record(ucontext_t *context, uintptr_t distance)
{
    struct record {
        uint32_t magic, size;
        uint64_t data;
    } *record = (void *)context->uc_mcontext.__reserved;
    for (; record->size; record = MOVED(record, record->size)) {
        if (record->magic == 0x45585401) {
            record->data += distance;
            return;
        }
    }
}

static void enter_moved(int number, siginfo_t *info, ucontext_t *context, uintptr_t distance, void *return_address,
                        signal_handler *next)
{
    follow_extra_record(context, distance);
    register uint64_t x0 __asm__("x0") = (uint64_t)number;
    register void *x1 __asm__("x1") = info;
    register void *x2 __asm__("x2") = context;
    register uint64_t x3 __asm__("x3") = context->uc_mcontext.regs[29];
    register void *x4 __asm__("x4") = return_address;
    register signal_handler *x16 __asm__("x16") = next;
    __asm__ volatile("mov sp, x1; mov x29, x3; mov x30, x4; br x16"
                     :
                     : "r"(x0), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x16)
                     : "memory");
}

#else
#define FRAME_IS_UNKNOWN

bool signal_frame_is_kernels(const siginfo_t *info, const void *context, const void *frame_address,
                             const void *return_address)
{
    (void)info, (void)context, (void)frame_address, (void)return_address;
    return false;
}

static uintptr_t frame_start(const siginfo_t *info, const void *context)
{
    (void)context;
    return (uintptr_t)info;
}

#endif

static uintptr_t interrupted_sp(const ucontext_t *context)
{
    stack_registers registers;
    stack_registers_from_context(&registers, context);
    return (uintptr_t)registers.sp;
}

static uintptr_t top_of(const stack_t *stack)
{
    return (uintptr_t)stack->ss_sp + stack->ss_size;
}

bool signal_frame_is_on_top_of_signal_stack(const ucontext_t *context)
{
    const stack_t *stack = &context->uc_stack;
    return (uintptr_t)context - (uintptr_t)stack->ss_sp < stack->ss_size &&
           interrupted_sp(context) - (uintptr_t)stack->ss_sp > stack->ss_size;
}

/* Modulo the size of the address space. */
static uintptr_t distance_to_move(const ucontext_t *context)
{
    return (interrupted_sp(context) - RED_ZONE_BYTES - top_of(&context->uc_stack)) & -(uintptr_t)STATE_ALIGNMENT;
}

bool signal_frame_has_room(const siginfo_t *info, const ucontext_t *context)
{
    /* Asking costs system calls, so only a fault near the stack pointer is suspected of being the stack's. */
    const uintptr_t near = 1 << 20;
    if (info->si_code != SI_KERNEL && (uintptr_t)info->si_addr - interrupted_sp(context) + near > 2 * near) {
        return true;
    }
    uintptr_t start = frame_start(info, context) - OUR_FRAMES_BYTES;
    return copy_is_readable(start + distance_to_move(context), top_of(&context->uc_stack) - start);
}

void signal_frame_move(int number, siginfo_t *info, ucontext_t *context, void *return_address,
                       signal_handler *next)
{
#ifdef FRAME_IS_UNKNOWN
    (void)number, (void)info, (void)context, (void)return_address, (void)next;
#else
    if (has_shadow_stack()) {
        return;
    }
    uintptr_t start = frame_start(info, context);
    uintptr_t distance = distance_to_move(context);
    copy_unwatched(MOVED(start, distance), start, top_of(&context->uc_stack) - start);
    enter_moved(number, MOVED(info, distance), MOVED(context, distance), distance, return_address, next);
#endif
}
