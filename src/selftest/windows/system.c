/* A temporary folder and a quiet crash, on Windows. */
#include "selftest/system.h"

#include "os/windows/win32.h"

#include <stdlib.h>

const char system_vulkan_library[] = "vulkan-1.dll";

bool system_temporary_folder(char out[OS_PATH_SIZE])
{
    wchar_t path[MAX_PATH + 1];
    return GetTempPathW(COUNT_OF(path), path) > 0 && win_path_to(path, out, OS_PATH_SIZE);
}

static LONG WINAPI end_at_once(EXCEPTION_POINTERS *exception)
{
    (void)exception;
    return EXCEPTION_EXECUTE_HANDLER;
}

void system_silence_faults(void)
{
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    SetUnhandledExceptionFilter(end_at_once);
}

void system_crash(void)
{
    system_silence_faults(); /* a driver may have a filter */
    RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
    abort();
}
