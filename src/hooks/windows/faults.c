/* Keeps our fault handlers in front of the game's, whenever it installs them, and sees the exits by which a
 * handler hides a fault. A process does not join the recording for this. */
#include "fault/windows/handlers.h"
#include "fault/windows/notes.h"
#include "hooks/windows/routes.h"

#include <signal.h>

static function real_set_filter, real_add_vectored, real_exit, real_terminate, real_has_feature;
static function real_signal[RUNTIME_COUNT];

bool faults_start(void)
{
    char name[OS_SHARED_NAME_SIZE];
    problem why;
    channel *c = os_get_environment(OS_CHANNEL_VARIABLE, name, sizeof name) ? channel_open(name, &why) : NULL;
    if (!c || !channel_settings(c)->stacks) {
        channel_close(c);
        return false;
    }
    fault_start_as_hook(c);
    return true;
}

static LPTOP_LEVEL_EXCEPTION_FILTER WINAPI set_filter(LPTOP_LEVEL_EXCEPTION_FILTER filter)
{
    return exceptions_set_games_filter(filter);
}

static void *WINAPI add_vectored(ULONG first, PVECTORED_EXCEPTION_HANDLER handler)
{
    typedef void *(WINAPI * adder)(ULONG, PVECTORED_EXCEPTION_HANDLER);
    void *added = ((adder)real_add_vectored)(first, handler);
    if (first) {
        exceptions_get_in_front();
    }
    return added;
}

static signal_handler set_signal(c_runtime which, int number, signal_handler handler)
{
    signal_setter set = (signal_setter)real_signal[which];
    return number == SIGABRT || number == SIGABRT_COMPAT ? abort_set_games_handler(which, set, handler)
                                                         : set(number, handler);
}

static signal_handler set_universal_signal(int number, signal_handler handler)
{
    return set_signal(RUNTIME_UNIVERSAL, number, handler);
}

static signal_handler set_msvcrt_signal(int number, signal_handler handler)
{
    return set_signal(RUNTIME_MSVCRT, number, handler);
}

static void WINAPI exit_process(uint32_t status)
{
    notes_leave(&status);
    ((void(WINAPI *)(uint32_t))real_exit)(status);
}

static BOOL WINAPI terminate_process(HANDLE process, uint32_t status)
{
    if (process == GetCurrentProcess() || GetProcessId(process) == GetCurrentProcessId()) {
        notes_leave(&status);
    }
    return ((BOOL(WINAPI *)(HANDLE, uint32_t))real_terminate)(process, status);
}

/* No handler sees a fast-fail. But Microsoft's runtime asks this just before each of its own: in abort, for a bad
 * parameter and for a smashed stack. That reaches a runtime that is linked into the game too. */
static BOOL WINAPI has_feature(DWORD feature)
{
    if (feature == PF_FASTFAIL_AVAILABLE) {
        CONTEXT context;
        RtlCaptureContext(&context);
        exceptions_suspect_fast_fail(&context);
    }
    return ((BOOL(WINAPI *)(DWORD))real_has_feature)(feature);
}

const route fault_routes[] = {
    {L"kernelbase.dll", "SetUnhandledExceptionFilter", (function)set_filter, &real_set_filter},
    {L"ntdll.dll", "RtlAddVectoredExceptionHandler", (function)add_vectored, &real_add_vectored},
    {L"ucrtbase.dll", "signal", (function)set_universal_signal, &real_signal[RUNTIME_UNIVERSAL]},
    {L"msvcrt.dll", "signal", (function)set_msvcrt_signal, &real_signal[RUNTIME_MSVCRT]},
    {L"ntdll.dll", "RtlExitUserProcess", (function)exit_process, &real_exit},
    {L"kernelbase.dll", "TerminateProcess", (function)terminate_process, &real_terminate},
    {L"kernelbase.dll", "IsProcessorFeaturePresent", (function)has_feature, &real_has_feature},
    {0}};
