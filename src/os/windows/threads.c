/* Threads and monitors on Windows. */
#include "os/windows/win32.h"

#include <process.h>
#include <stdlib.h>

struct os_thread {
    HANDLE handle;
    void (*run)(void *argument);
    void *argument;
};

static unsigned __stdcall enter_thread(void *argument)
{
    const os_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

/* Older Windows 10 has no names for threads. */
static void name_thread(HANDLE thread, const char *name)
{
    typedef HRESULT(WINAPI * describer)(HANDLE, const wchar_t *);
    describer describe = (describer)win_function(L"kernelbase.dll", "SetThreadDescription");
    wchar_t wide[64];
    if (describe && win_widen(name, wide, COUNT_OF(wide))) {
        describe(thread, wide);
    }
}

os_thread *os_thread_start(const char *name, void (*run)(void *argument), void *argument)
{
    /* Without a size it would get the game's own, which can be tiny or huge. */
    enum { STACK_BYTES = 2 << 20 };
    os_thread *thread = malloc(sizeof *thread);
    if (thread) {
        *thread = (os_thread){.run = run, .argument = argument};
        thread->handle = (HANDLE)_beginthreadex(NULL, STACK_BYTES, enter_thread, thread,
                                                STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    }
    if (!thread || !thread->handle) {
        free(thread);
        os_fail(OS_FAIL_NO_MEMORY);
        return NULL;
    }
    name_thread(thread->handle, name);
    return thread;
}

void os_thread_join(os_thread *thread)
{
    if (thread) {
        WaitForSingleObject(thread->handle, INFINITE);
        win_close(thread->handle);
        free(thread);
    }
}

void os_thread_admit_collectors(void)
{
}

void os_thread_yield(void)
{
    SwitchToThread();
}

uintptr_t os_thread_id(void)
{
    return GetCurrentThreadId();
}

struct os_monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE changed;
};

os_monitor *os_monitor_create(void)
{
    os_monitor *monitor = malloc(sizeof *monitor);
    if (!monitor) {
        os_fail(OS_FAIL_NO_MEMORY);
        return NULL;
    }
    InitializeSRWLock(&monitor->lock);
    InitializeConditionVariable(&monitor->changed);
    return monitor;
}

void os_monitor_destroy(os_monitor *monitor)
{
    free(monitor);
}

void os_monitor_enter(os_monitor *monitor)
{
    AcquireSRWLockExclusive(&monitor->lock);
}

void os_monitor_leave(os_monitor *monitor)
{
    ReleaseSRWLockExclusive(&monitor->lock);
}

void os_monitor_wait(os_monitor *monitor, uint32_t timeout_ms)
{
    SleepConditionVariableSRW(&monitor->changed, &monitor->lock, timeout_ms, 0);
}

void os_monitor_wake_all(os_monitor *monitor)
{
    WakeAllConditionVariable(&monitor->changed);
}
