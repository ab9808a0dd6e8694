/* Sees an exception twice: first of all, in a vectored handler, and when no frame has taken it, in the filter. The
 * first is all that there is if the game's own handler is a vectored one, an __except or a `signal`. */
#include "fault/windows/frames.h"
#include "fault/windows/handlers.h"
#include "fault/windows/notes.h"
#include "stacks/windows/context.h"

static _Atomic(LPTOP_LEVEL_EXCEPTION_FILTER) games_filter;
static _Atomic(void *) vectored;
static bool filter_is_installed;

static void describe(const EXCEPTION_POINTERS *exception, stack_fault *out)
{
    const EXCEPTION_RECORD *record = exception->ExceptionRecord;
    DWORD code = record->ExceptionCode;
    out->thread = GetCurrentThreadId();
    out->record = (uint64_t)exception;
    out->code = code;
    /* For a pointer that is not canonical the processor names no address, and Windows says -1. */
    out->has_address = (code == EXCEPTION_ACCESS_VIOLATION || code == EXCEPTION_IN_PAGE_ERROR) &&
                       record->NumberParameters >= 2 && record->ExceptionInformation[1] != (ULONG_PTR)-1;
    out->address = out->has_address ? record->ExceptionInformation[1] : 0;
    stack_registers_from_context(&out->registers, exception->ContextRecord);
}

/* The system's own errors. What a language throws has its own bit set, and a debugger's messages are no errors. */
static bool is_fault(DWORD code)
{
    return code >> 28 == 0xc || code == EXCEPTION_BREAKPOINT;
}

static LONG CALLBACK on_first_chance(EXCEPTION_POINTERS *exception)
{
    const DWORD heap_corruption = 0xc0000374;
    DWORD code = exception->ExceptionRecord->ExceptionCode;
    if (is_fault(code)) {
        stack_fault fault;
        describe(exception, &fault);
        /* These two may never reach a filter. The mark is a word of the context that the system does not use. */
        bool is_grave = code == EXCEPTION_STACK_OVERFLOW || code == heap_corruption;
        notes_open(&fault, is_grave ? OUTLOOK_GRAVE : OUTLOOK_ROUTINE, &exception->ContextRecord->P6Home);
    }
    return EXCEPTION_CONTINUE_SEARCH;
}

/* GCC's runtime has its filter continue a throw that nothing catches, and then aborts. */
static bool is_thrown_by_gcc(DWORD code)
{
    return (code & 0xf0ffffff) == 0x20474343;
}

static LONG WINAPI on_unhandled(EXCEPTION_POINTERS *exception)
{
    stack_fault fault;
    volatile uint64_t mark;
    describe(exception, &fault);
    bool is_noted = !is_thrown_by_gcc(fault.code) && notes_open(&fault, OUTLOOK_GRAVE, &mark);
    LPTOP_LEVEL_EXCEPTION_FILTER filter = games_filter;
    LONG answer = filter ? filter(exception) : EXCEPTION_CONTINUE_SEARCH;
    if (answer != EXCEPTION_CONTINUE_EXECUTION) {
        if (is_thrown_by_gcc(fault.code)) {
            notes_open(&fault, OUTLOOK_GRAVE, &mark);
        }
        notes_die(fault.code);
    } else if (is_noted) {
        notes_mend();
    }
    return answer;
}

static void replace_vectored(void *added)
{
    void *old = atomic_exchange(&vectored, added);
    if (old) {
        RemoveVectoredExceptionHandler(old);
    }
}

void exceptions_get_in_front(void)
{
    replace_vectored(AddVectoredExceptionHandler(TRUE, on_first_chance));
}

void exceptions_cover(void)
{
    exceptions_get_in_front();
    if (!filter_is_installed) {
        games_filter = SetUnhandledExceptionFilter(on_unhandled);
        filter_is_installed = true;
    }
}

void exceptions_uncover(void)
{
    replace_vectored(NULL);
    LPTOP_LEVEL_EXCEPTION_FILTER top = SetUnhandledExceptionFilter(games_filter);
    filter_is_installed = top != on_unhandled;
    if (filter_is_installed) {
        SetUnhandledExceptionFilter(top);
    }
}

LPTOP_LEVEL_EXCEPTION_FILTER exceptions_set_games_filter(LPTOP_LEVEL_EXCEPTION_FILTER filter)
{
    return atomic_exchange(&games_filter, filter);
}

void exceptions_suspect_fast_fail(CONTEXT *context)
{
    stack_fault fault = {.thread = GetCurrentThreadId(), .code = (uint32_t)STATUS_STACK_BUFFER_OVERRUN};
    frames_step_out(context);
    stack_registers_from_context(&fault.registers, context);
    notes_suspect(&fault);
}
