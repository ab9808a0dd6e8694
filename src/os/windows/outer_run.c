/* Finds the `crashcam run` above this process without the environment's help. A run keeps a small section under
 * its own name, which holds the name of the recording's memory. */
#include "os/outer_run.h"
#include "os/windows/win32.h"

#include <string.h>

enum { MOST_ANCESTORS = 256 };

static bool name_sign(const os_outer_run *run, wchar_t *out, size_t capacity)
{
    char name[OS_RUN_NAME_SIZE];
    char local[OS_RUN_NAME_SIZE + 8];
    os_run_name(run, name);
    return text_format(local, sizeof local, "Local\\%s", name) && win_widen(local, out, capacity);
}

HANDLE win_put_up_sign(const os_outer_run *run, const os_shared *shared)
{
    wchar_t name[OS_RUN_NAME_SIZE + 8];
    win_private storage;
    SECURITY_ATTRIBUTES *attributes = win_private_attributes(&storage);
    HANDLE sign =
        attributes && name_sign(run, name, COUNT_OF(name))
            ? CreateFileMappingW(INVALID_HANDLE_VALUE, attributes, PAGE_READWRITE, 0, OS_SHARED_NAME_SIZE, name)
            : NULL;
    char *text = sign ? MapViewOfFile(sign, FILE_MAP_WRITE, 0, 0, OS_SHARED_NAME_SIZE) : NULL;
    if (!text) {
        win_close(sign);
        return NULL;
    }
    text_copy(text, OS_SHARED_NAME_SIZE, os_shared_name(shared));
    UnmapViewOfFile(text);
    return sign;
}

static HANDLE open_sign(const os_outer_run *run)
{
    wchar_t name[OS_RUN_NAME_SIZE + 8];
    return name_sign(run, name, COUNT_OF(name)) ? OpenFileMappingW(FILE_MAP_READ, FALSE, name) : NULL;
}

static bool has_sign(const os_outer_run *run)
{
    HANDLE sign = open_sign(run);
    win_close(sign);
    return sign || GetLastError() == ERROR_ACCESS_DENIED;
}

/* Null once the pid is a younger process's. A launcher that has ended still opens: `run` keeps a handle to it. */
static HANDLE open_parent(HANDLE process)
{
    typedef LONG(NTAPI * query)(HANDLE, int, void *, ULONG, ULONG *);
    enum { BASIC_INFORMATION = 0, PARENT = 5 };
    query ask = (query)win_function(L"ntdll.dll", "NtQueryInformationProcess");
    ULONG_PTR facts[PARENT + 1];
    HANDLE parent = ask && ask(process, BASIC_INFORMATION, facts, sizeof facts, NULL) >= 0
                        ? OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)facts[PARENT])
                        : NULL;
    if (parent && win_process_of(parent).birth > win_process_of(process).birth) {
        win_close(parent);
        return NULL;
    }
    return parent;
}

bool os_find_inherited_run(os_outer_run *run)
{
    bool found = false;
    HANDLE ancestor = open_parent(GetCurrentProcess());
    for (int count = 0; ancestor && !found && count < MOST_ANCESTORS; count++) {
        *run = (os_outer_run){win_process_of(ancestor), .masked = true};
        run->masked = has_sign(run);
        found = run->masked || has_sign(run);
        HANDLE child = ancestor;
        ancestor = found ? NULL : open_parent(child);
        win_close(child);
    }
    win_close(ancestor);
    return found;
}

bool os_run_may_live(const os_outer_run *run)
{
    return has_sign(run) || os_process_alive(run->process);
}

os_shared *os_ask_run(const os_outer_run *run, os_run_request request, problem *why)
{
    (void)request;
    char name[OS_SHARED_NAME_SIZE] = "";
    HANDLE sign = open_sign(run);
    const char *text = sign ? MapViewOfFile(sign, FILE_MAP_READ, 0, 0, sizeof name) : NULL;
    win_close(sign);
    if (text) {
        memcpy(name, text, sizeof name - 1);
        UnmapViewOfFile(text);
    }
    os_shared *shared = text ? os_shared_open(name) : NULL;
    if (!shared) {
        problem_set_os(why, "its shared memory does not open");
    }
    return shared;
}

bool os_shared_move_for_sandbox(os_shared *shared)
{
    (void)shared;
    return win_fail(ERROR_NOT_SUPPORTED);
}
