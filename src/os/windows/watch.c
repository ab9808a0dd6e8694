/* Watches a process on Windows, and names how it ended. */
#include "os/windows/win32.h"

#include "crashcam.h"

#include <inttypes.h>
#include <stdlib.h>
#include <tlhelp32.h>

const bool os_fault_is_exit_code = true;

/* The first names are those of a minidump, so that a report and a crash reporter's event agree. */
static const struct {
    uint32_t code;
    const char *name;
} faults[] = {
    {0x80000001, "EXCEPTION_GUARD_PAGE"},
    {0x80000002, "EXCEPTION_DATATYPE_MISALIGNMENT"},
    {0x80000003, "EXCEPTION_BREAKPOINT"},
    {0x80000004, "EXCEPTION_SINGLE_STEP"},
    {0xc0000005, "EXCEPTION_ACCESS_VIOLATION"},
    {0xc0000006, "EXCEPTION_IN_PAGE_ERROR"},
    {0xc0000008, "EXCEPTION_INVALID_HANDLE"},
    {0xc000001d, "EXCEPTION_ILLEGAL_INSTRUCTION"},
    {0xc0000025, "EXCEPTION_NONCONTINUABLE_EXCEPTION"},
    {0xc0000026, "EXCEPTION_INVALID_DISPOSITION"},
    {0xc000008c, "EXCEPTION_ARRAY_BOUNDS_EXCEEDED"},
    {0xc000008d, "EXCEPTION_FLT_DENORMAL_OPERAND"},
    {0xc000008e, "EXCEPTION_FLT_DIVIDE_BY_ZERO"},
    {0xc000008f, "EXCEPTION_FLT_INEXACT_RESULT"},
    {0xc0000090, "EXCEPTION_FLT_INVALID_OPERATION"},
    {0xc0000091, "EXCEPTION_FLT_OVERFLOW"},
    {0xc0000092, "EXCEPTION_FLT_STACK_CHECK"},
    {0xc0000093, "EXCEPTION_FLT_UNDERFLOW"},
    {0xc0000094, "EXCEPTION_INT_DIVIDE_BY_ZERO"},
    {0xc0000095, "EXCEPTION_INT_OVERFLOW"},
    {0xc0000096, "EXCEPTION_PRIV_INSTRUCTION"},
    {0xc00000fd, "EXCEPTION_STACK_OVERFLOW"},
    {0x40000015, "STATUS_FATAL_APP_EXIT"},
    {0x40010004, "DBG_TERMINATE_PROCESS"},
    {0xc0000017, "STATUS_NO_MEMORY"},
    {0xc000007b, "STATUS_INVALID_IMAGE_FORMAT"},
    {0xc0000135, "STATUS_DLL_NOT_FOUND"},
    {0xc0000139, "STATUS_ENTRYPOINT_NOT_FOUND"},
    {0xc000013a, "STATUS_CONTROL_C_EXIT"},
    {0xc0000142, "STATUS_DLL_INIT_FAILED"},
    {0xc0000374, "STATUS_HEAP_CORRUPTION"},
    {0xc0000409, "STATUS_STACK_BUFFER_OVERRUN"}, /* every fast-fail, and the Universal CRT's abort */
    {0xc0000417, "STATUS_INVALID_CRUNTIME_PARAMETER"},
    {0xc000041d, "STATUS_FATAL_USER_CALLBACK_EXCEPTION"},
    {0xc0000420, "STATUS_ASSERTION_FAILURE"},
    {0xc0000602, "STATUS_FAIL_FAST_EXCEPTION"},
    {0xe0434352, "CLR_EXCEPTION"},
    {0xe06d7363, "CPP_EXCEPTION"},
};

static const char *known_name(uint32_t code)
{
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        if (faults[i].code == code) {
            return faults[i].name;
        }
    }
    return NULL;
}

void os_fault_name(uint32_t code, char *out, size_t size)
{
    if (known_name(code)) {
        text_copy(out, size, known_name(code));
    } else {
        text_format(out, size, "0x%08" PRIX32, code);
    }
}

os_end win_end_of(HANDLE process)
{
    DWORD code;
    if (!GetExitCodeProcess(process, &code)) {
        return (os_end){OS_END_UNKNOWN, 0};
    }
    /* The second is how processes end at a log-off. */
    if (code == (DWORD)STATUS_CONTROL_C_EXIT || code == (DWORD)DBG_TERMINATE_PROCESS) {
        return (os_end){OS_END_INTERRUPTED, code};
    }
    /* A failing NTSTATUS has its top bit set and bit 28 clear, which tells it from an exit(-1). */
    bool fault = (code & 0x90000000) == 0x80000000 || known_name(code);
    return (os_end){fault ? OS_END_FAULT : OS_END_EXITED, code};
}

int os_end_status(os_end end)
{
    return end.kind == OS_END_UNKNOWN ? 1 : (int)end.code;
}

/* TerminateProcess looks like an exit. */
bool os_end_is_imposed(os_end end)
{
    return end.kind == OS_END_INTERRUPTED;
}

struct os_watch {
    HANDLE process; /* null if it was gone already */
    bool told;      /* that it has ended */
};

os_watch *os_watch_open(os_process process)
{
    os_watch *watch = malloc(sizeof *watch);
    if (watch) {
        *watch = (os_watch){.process = win_process_open(process, 0)};
    }
    return watch;
}

void os_watch_close(os_watch *watch)
{
    win_close(watch ? watch->process : NULL);
    free(watch);
}

bool os_watch_ended(os_watch *watch, os_end *end)
{
    watch->told = watch->told || !watch->process || WaitForSingleObject(watch->process, 0) != WAIT_TIMEOUT;
    *end = watch->told && watch->process ? win_end_of(watch->process) : (os_end){OS_END_UNKNOWN, 0};
    return watch->told;
}

void os_watch_wait(os_watch *const *watches, size_t count, uint32_t timeout_ms)
{
    HANDLE running[OS_MAX_WATCHES];
    DWORD used = 0;
    for (size_t i = 0; i < count && used < OS_MAX_WATCHES; i++) {
        if (watches[i] && watches[i]->process && !watches[i]->told) {
            running[used++] = watches[i]->process;
        }
    }
    if (used > 0) {
        WaitForMultipleObjects(used, running, FALSE, timeout_ms);
    } else {
        Sleep(timeout_ms);
    }
}

static bool is_suspended(DWORD thread_id)
{
    enum { THREAD_SUSPEND_COUNT = 35 };
    typedef LONG(NTAPI * query)(HANDLE, int, void *, ULONG, ULONG *);
    query ask = (query)win_function(L"ntdll.dll", "NtQueryInformationThread");
    HANDLE thread = OpenThread(THREAD_QUERY_INFORMATION, FALSE, thread_id);
    ULONG count = 0;
    bool suspended =
        ask && thread && ask(thread, THREAD_SUSPEND_COUNT, &count, sizeof count, NULL) >= 0 && count > 0;
    win_close(thread);
    return suspended;
}

static bool is_wholly_suspended(uint32_t pid)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 thread = {.dwSize = sizeof thread};
    bool suspended = false;
    for (BOOL more = Thread32First(snapshot, &thread); more; more = Thread32Next(snapshot, &thread)) {
        if (thread.th32OwnerProcessID == pid) {
            suspended = is_suspended(thread.th32ThreadID);
            if (!suspended) {
                break;
            }
        }
    }
    win_close(snapshot);
    return suspended;
}

bool os_process_suspended(os_process process)
{
    HANDLE handle = win_process_open(process, PROCESS_QUERY_INFORMATION);
    BOOL debugged = FALSE;
    bool held = handle &&
                ((CheckRemoteDebuggerPresent(handle, &debugged) && debugged) || is_wholly_suspended(process.pid));
    win_close(handle);
    return held;
}

bool os_window_minimised(uint32_t kind, uint64_t window)
{
    /* Neither call sends the window a message, so a game that hangs cannot hold us up. */
    return kind == CRASHCAM_WINDOW_WIN32 && IsIconic(GetAncestor((HWND)(uintptr_t)window, GA_ROOT));
}

bool os_window_answers(uint32_t kind, uint64_t window, uint32_t timeout_ms)
{
    DWORD_PTR answer;
    return kind == CRASHCAM_WINDOW_WIN32 &&
           SendMessageTimeoutW((HWND)(uintptr_t)window, WM_NULL, 0, 0, SMTO_BLOCK | SMTO_ERRORONEXIT, timeout_ms,
                               &answer);
}
