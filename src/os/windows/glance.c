/* A look at a thread of another process, on Windows. */
#include "os/glance.h"

#include "os/windows/win32.h"

os_glance os_glance_at(os_process process, uint64_t thread, uint64_t address)
{
    os_glance seen = {0};
    HANDLE memory = win_process_open(process, PROCESS_VM_READ);
    seen.has_word =
        memory && ReadProcessMemory(memory, (void *)(uintptr_t)address, &seen.word, sizeof seen.word, NULL);
    win_close(memory);
    HANDLE handle = OpenThread(SYNCHRONIZE | THREAD_GET_CONTEXT | THREAD_QUERY_INFORMATION, FALSE, (DWORD)thread);
    seen.is_gone =
        handle ? GetProcessIdOfThread(handle) != process.pid || WaitForSingleObject(handle, 0) == WAIT_OBJECT_0
               : GetLastError() == ERROR_INVALID_PARAMETER;
#ifdef _M_X64
    /* Handlers run on the thread's own stack, where a later call can reach as deep. So only a stack pointer above
     * the address is told. */
    CONTEXT context = {.ContextFlags = CONTEXT_CONTROL};
    if (handle && !seen.is_gone && GetThreadContext(handle, &context) && context.Rsp > address) {
        seen.sp = context.Rsp;
    }
#endif
    win_close(handle);
    return seen;
}
