/* Telling processes apart, and starting one that outlives us, on Windows. */
#include "os/text.h"
#include "os/windows/win32.h"

#include <stdlib.h>
#include <wchar.h>

uint32_t os_pid(void)
{
    return GetCurrentProcessId();
}

os_process win_process_of(HANDLE process)
{
    FILETIME created = {0};
    FILETIME unused[3];
    GetProcessTimes(process, &created, unused, unused + 1, unused + 2);
    return (os_process){.birth = win_ticks_of(created), .pid = GetProcessId(process)};
}

os_process os_this_process(void)
{
    return win_process_of(GetCurrentProcess());
}

HANDLE win_process_open(os_process process, DWORD access)
{
    HANDLE handle = OpenProcess(SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION | access, FALSE, process.pid);
    if (handle && win_process_of(handle).birth != process.birth) {
        win_close(handle);
        return NULL;
    }
    return handle;
}

uint32_t os_image_mark(void)
{
    return 0;
}

bool os_process_alive(os_process process)
{
    HANDLE handle = win_process_open(process, 0);
    bool alive = handle && WaitForSingleObject(handle, 0) == WAIT_TIMEOUT;
    win_close(handle);
    return alive;
}

bool win_keep_alive_in(HANDLE process, HANDLE object)
{
    HANDLE theirs;
    return DuplicateHandle(GetCurrentProcess(), object, process, &theirs, 0, FALSE, DUPLICATE_SAME_ACCESS);
}

static bool turns_hooks_on(const wchar_t *assignment)
{
    static const wchar_t *const prefixes[] = {L"" OS_CHANNEL_VARIABLE "=", L"" WIN_VULKAN_VARIABLE "="};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (_wcsnicmp(assignment, prefixes[i], wcslen(prefixes[i])) == 0) {
            return true;
        }
    }
    return false;
}

/* The block is our own copy, so it can be edited in place. */
static wchar_t *environment_without_hooks(void)
{
    wchar_t *block = GetEnvironmentStringsW();
    if (!block) {
        return NULL;
    }
    wchar_t *end = block;
    for (const wchar_t *entry = block, *next; *entry; entry = next) {
        size_t length = wcslen(entry) + 1;
        next = entry + length;
        if (!turns_hooks_on(entry)) {
            wmemmove(end, entry, length);
            end += length;
        }
    }
    *end = L'\0';
    return block;
}

bool win_detached_prepare(win_detached *plan, const char *const *arguments)
{
    plan->command_line = plan->environment = NULL;
    /* Not our working directory, which could not be removed or renamed while the new process lived. */
    if (!GetSystemDirectoryW(plan->directory, COUNT_OF(plan->directory)) ||
        !win_path_from(arguments[0], &plan->program)) {
        return false;
    }
    plan->command_line = win_command_line(plan->program.text, arguments + 1);
    plan->environment = plan->command_line ? environment_without_hooks() : NULL;
    return plan->environment != NULL;
}

static HANDLE start_with(const win_detached *plan, DWORD flags)
{
    /* Null standard handles, and no busy cursor over the game. */
    STARTUPINFOW startup = {.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK};
    PROCESS_INFORMATION started;
    flags |= DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT;
    if (!CreateProcessW(plan->program.text, plan->command_line, NULL, NULL, FALSE, flags, plan->environment,
                        plan->directory, &startup, &started)) {
        return NULL;
    }
    win_close(started.hThread);
    return started.hProcess;
}

HANDLE win_detached_start(const win_detached *plan)
{
    /* A launcher's job may end all its processes with the game. One that forbids leaving refuses the first try. */
    HANDLE process = start_with(plan, CREATE_BREAKAWAY_FROM_JOB);
    return process || GetLastError() != ERROR_ACCESS_DENIED ? process : start_with(plan, 0);
}

void win_detached_free(win_detached *plan)
{
    DWORD error = GetLastError();
    free(plan->command_line);
    if (plan->environment) {
        FreeEnvironmentStringsW(plan->environment);
    }
    SetLastError(error);
}

bool os_spawn_detached(const char *const *arguments, const os_shared *shared, os_process *started)
{
    enum { MOST_ARGUMENTS = 30 };
    const char *all[MOST_ARGUMENTS + 2] = {arguments[0]};
    size_t count = 1;
    for (; arguments[count]; count++) {
        if (count == MOST_ARGUMENTS) {
            return win_fail(ERROR_BAD_ARGUMENTS);
        }
        all[count] = arguments[count];
    }
    all[count] = shared ? os_shared_name(shared) : NULL;

    win_detached plan;
    HANDLE process = win_detached_prepare(&plan, all) ? win_detached_start(&plan) : NULL;
    win_detached_free(&plan);
    if (!process) {
        return false;
    }
    /* Handles are handed over, not inherited: an inheritable one would leak into any child that another thread
     * starts meanwhile. Our own keeps our exit code readable, however soon we die. These fail only if the new
     * process has ended already, which the caller finds out by watching it. */
    if (shared && win_keep_shared_in(process, shared)) {
        win_keep_alive_in(process, GetCurrentProcess());
    }
    if (started) {
        *started = win_process_of(process);
    }
    win_close(process);
    return true;
}
