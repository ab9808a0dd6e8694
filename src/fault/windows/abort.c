/* Sees an abort, which raises no exception: it calls the C runtime's handler for SIGABRT, and then exits or
 * fast-fails. A runtime forgets a handler as it calls it. */
#include "fault/windows/frames.h"
#include "fault/windows/handlers.h"
#include "fault/windows/notes.h"
#include "stacks/windows/context.h"

#include <signal.h>
#include <stdlib.h>

enum { ABORT_CODE = 0x40000015 /* STATUS_FATAL_APP_EXIT */, ABORT_STATUS = 3 };

static struct {
    _Atomic(signal_setter) set; /* null: we are not in its chain */
    _Atomic(signal_handler) games_handler;
} runtimes[RUNTIME_COUNT];

static void cover(c_runtime which, signal_setter set);

static void *module_at(uint64_t address)
{
    void *base;
    return RtlPcToFileHeader((void *)address, &base);
}

/* Given the context of raise. A game can also raise the signal itself, and go on. */
static bool was_raised_by_abort(CONTEXT *context)
{
    void *runtime = module_at(context->Rip);
    if (!frames_step_out(context) || module_at(context->Rip) != runtime) {
        return false;
    }
    DWORD64 base;
    const RUNTIME_FUNCTION *caller = RtlLookupFunctionEntry(context->Rip - 1, &base, NULL);
    bool is_linked_in = runtime == module_at((uint64_t)runtimes);
    return !is_linked_in || (caller && base + caller->BeginAddress == (uint64_t)abort);
}

/* Given the context of our handler. */
static void on_abort(c_runtime which, CONTEXT *context, int number)
{
    stack_fault fault = {.thread = GetCurrentThreadId(), .code = ABORT_CODE};
    volatile uint64_t mark;
    frames_step_out(context);
    stack_registers_from_context(&fault.registers, context);
    /* Else a later handler of the game's has called us as the one before it. */
    bool is_from_raise = module_at(context->Rip) == module_at((uint64_t)runtimes[which].set);
    bool is_from_abort = is_from_raise && was_raised_by_abort(context);
    bool is_noted = notes_open(&fault, OUTLOOK_GRAVE, &mark);
    signal_handler handler = runtimes[which].games_handler;
    if (is_from_raise) {
        runtimes[which].games_handler = SIG_DFL;
    }
    if (handler != SIG_DFL) {
        handler(number);
    }
    if (is_from_abort || handler == SIG_DFL) {
        notes_die(ABORT_STATUS);
    } else if (is_noted) {
        notes_mend();
    }
    /* Raise exits if there is no handler. An abort has its own way, which may be a fast-fail. */
    if (is_from_raise && !is_from_abort && handler == SIG_DFL) {
        ExitProcess(ABORT_STATUS);
    }
    if (is_from_raise && !is_from_abort) {
        cover(which, runtimes[which].set);
    }
}

#define HANDLER(name, which)               \
    static void name(int number)           \
    {                                      \
        CONTEXT context;                   \
        RtlCaptureContext(&context);       \
        on_abort(which, &context, number); \
    }
HANDLER(on_universal_abort, RUNTIME_UNIVERSAL)
HANDLER(on_msvcrt_abort, RUNTIME_MSVCRT)
HANDLER(on_our_abort, RUNTIME_OURS)

static const signal_handler handlers[RUNTIME_COUNT] = {on_universal_abort, on_msvcrt_abort, on_our_abort};

/* Our own runtime is often one of the other two. */
static bool is_ours(signal_handler handler)
{
    return handler == handlers[0] || handler == handlers[1] || handler == handlers[2];
}

static void cover(c_runtime which, signal_setter set)
{
    signal_handler old = set(SIGABRT, handlers[which]);
    if (old == SIG_IGN || is_ours(old)) {
        set(SIGABRT, old);
    } else if (old != SIG_ERR) {
        runtimes[which].games_handler = old;
        runtimes[which].set = set;
    }
}

void abort_cover(void)
{
    static const wchar_t *const names[] = {
        [RUNTIME_UNIVERSAL] = L"ucrtbase.dll", [RUNTIME_MSVCRT] = L"msvcrt.dll"};
    for (c_runtime which = 0; which < RUNTIME_COUNT; which++) {
        HMODULE module;
        if (runtimes[which].set) {
            continue;
        }
        if (which == RUNTIME_OURS) {
            cover(which, signal);
        } else if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, names[which], &module)) {
            cover(which, (signal_setter)os_library_function(module, "signal"));
        }
    }
}

void abort_uncover(void)
{
    for (c_runtime which = 0; which < RUNTIME_COUNT; which++) {
        signal_setter set = runtimes[which].set;
        signal_handler top = set ? set(SIGABRT, runtimes[which].games_handler) : SIG_DFL;
        if (set && top != handlers[which]) {
            set(SIGABRT, top);
        }
        runtimes[which].set = top == handlers[which] || top == SIG_DFL ? NULL : set;
    }
}

signal_handler abort_set_games_handler(c_runtime which, signal_setter set, signal_handler handler)
{
    /* SIG_IGN, and the runtime's other small numbers, are not functions to stand in front of. */
    bool is_covered = handler == SIG_DFL || ((uintptr_t)handler > UINT16_MAX && handler != SIG_ERR);
    runtimes[which].set = set;
    signal_handler earlier =
        is_covered ? atomic_exchange(&runtimes[which].games_handler, handler) : runtimes[which].games_handler;
    signal_handler old = set(SIGABRT, is_covered ? handlers[which] : handler);
    return is_ours(old) ? earlier : old;
}
