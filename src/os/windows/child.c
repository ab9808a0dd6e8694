/* A child whose output we read, on Windows. */
#include "os/child.h"
#include "os/windows/win32.h"

#include <stdlib.h>

struct os_child {
    HANDLE process, output;
};

/* `output` may be null. */
static HANDLE start(const char *const *arguments, HANDLE output)
{
    win_path program;
    wchar_t *line =
        win_find_program(arguments[0], &program) ? win_command_line(program.text, arguments + 1) : NULL;
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = output ? STARTF_USESTDHANDLES : 0,
                            .hStdOutput = output,
                            .hStdError = output};
    PROCESS_INFORMATION child = {0};
    /* Without a console of ours to share, a console program would open one over the game. */
    DWORD flags = GetConsoleCP() ? 0 : CREATE_NO_WINDOW;
    bool started = line && CreateProcessW(program.text, line, NULL, NULL, output != NULL, flags, NULL, NULL,
                                          &startup, &child);
    DWORD error = GetLastError();
    free(line);
    SetLastError(error);
    win_close(child.hThread);
    return started ? child.hProcess : NULL;
}

os_child *os_child_start(const char *const *arguments, bool is_read)
{
    enum { PIPE_BYTES = 64 << 10 };
    os_child *child = calloc(1, sizeof *child);
    if (!child) {
        os_fail(OS_FAIL_NO_MEMORY);
        return NULL;
    }
    HANDLE theirs = NULL;
    if (!is_read || (CreatePipe(&child->output, &theirs, NULL, PIPE_BYTES) &&
                     SetHandleInformation(theirs, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT))) {
        child->process = start(arguments, theirs);
    }
    win_close(theirs);
    if (!child->process) {
        os_child_close(child);
        return NULL;
    }
    return child;
}

size_t os_child_read(os_child *child, char *out, size_t size)
{
    DWORD count = 0;
    bool has_some = child->output && PeekNamedPipe(child->output, NULL, 0, NULL, &count, NULL) && count > 0;
    return has_some && ReadFile(child->output, out, (DWORD)size, &count, NULL) ? count : 0;
}

bool os_child_ended(os_child *child, os_end *end)
{
    bool ended = WaitForSingleObject(child->process, 0) == WAIT_OBJECT_0;
    if (ended) {
        *end = win_end_of(child->process);
    }
    return ended;
}

void os_child_kill(os_child *child)
{
    TerminateProcess(child->process, 1);
}

void os_child_close(os_child *child)
{
    DWORD error = GetLastError();
    win_close(child->process);
    win_close(child->output);
    free(child);
    SetLastError(error);
}
