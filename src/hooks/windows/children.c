/* Takes the hook into every process that this one starts, so that a launcher leads to its game. */
#include "hooks/windows/routes.h"
#include "launch/windows/inject.h"

#include <string.h>
#include <wchar.h>

/* Without the variable there is no recording to join. That is also how a recorder stays free of us. */
static bool inherits_channel(const void *environment, DWORD flags)
{
    static const char narrow[] = OS_CHANNEL_VARIABLE "=";
    static const wchar_t wide[] = L"" OS_CHANNEL_VARIABLE "=";
    bool found = !environment && GetEnvironmentVariableW(L"" OS_CHANNEL_VARIABLE, NULL, 0) > 1;
    if (environment && flags & CREATE_UNICODE_ENVIRONMENT) {
        for (const wchar_t *entry = environment; *entry && !found; entry += wcslen(entry) + 1) {
            found = _wcsnicmp(entry, wide, wcslen(wide)) == 0;
        }
    } else if (environment) {
        for (const char *entry = environment; *entry && !found; entry += strlen(entry) + 1) {
            found = _strnicmp(entry, narrow, strlen(narrow)) == 0;
        }
    }
    return found;
}

/* Every child is made suspended. `flags` are those that the caller asked for. */
static BOOL release_child(BOOL created, const PROCESS_INFORMATION *child, const void *environment, DWORD flags)
{
    DWORD error = GetLastError();
    char path[OS_PATH_SIZE];
    win_path library;
    if (created && inherits_channel(environment, flags) && os_module_path(path, sizeof path) &&
        win_path_from(path, &library)) {
        win_inject(child, library.text);
    }
    if (created && !(flags & CREATE_SUSPENDED)) {
        ResumeThread(child->hThread);
    }
    SetLastError(error);
    return created;
}

/* The three calls differ in their first argument and in the width of their text, which we only pass on. */
#define PARAMETERS                                                                                            \
    const void *program, void *line, SECURITY_ATTRIBUTES *process, SECURITY_ATTRIBUTES *thread, BOOL inherit, \
        DWORD flags, void *environment, const void *directory, void *startup, PROCESS_INFORMATION *child
#define SUSPENDED \
    program, line, process, thread, inherit, flags | CREATE_SUSPENDED, environment, directory, startup, child

typedef BOOL(WINAPI *creator)(PARAMETERS);
typedef BOOL(WINAPI *creator_as_user)(HANDLE token, PARAMETERS);

static function real_wide, real_narrow, real_as_user;

static BOOL WINAPI create_wide(PARAMETERS)
{
    return release_child(((creator)real_wide)(SUSPENDED), child, environment, flags);
}

static BOOL WINAPI create_narrow(PARAMETERS)
{
    return release_child(((creator)real_narrow)(SUSPENDED), child, environment, flags);
}

static BOOL WINAPI create_as_user(HANDLE token, PARAMETERS)
{
    return release_child(((creator_as_user)real_as_user)(token, SUSPENDED), child, environment, flags);
}

/* kernel32's functions of these names import kernelbase's, so they are caught too. */
const route children_routes[] = {
    {L"kernelbase.dll", "CreateProcessW", (function)create_wide, &real_wide},
    {L"kernelbase.dll", "CreateProcessA", (function)create_narrow, &real_narrow},
    {L"kernelbase.dll", "CreateProcessAsUserW", (function)create_as_user, &real_as_user},
    {0}};
