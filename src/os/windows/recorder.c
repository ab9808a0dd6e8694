/* The command's care of itself on Windows: its arguments, its own faults, and finding programs. */
#include "os/windows/win32.h"

#include <inttypes.h>
#include <shellapi.h>
#include <signal.h>
#include <stdlib.h>
#include <wchar.h>

/* "PID BIRTH" of the recorder that this one replaces. */
#define PREDECESSOR_VARIABLE L"CRASHCAM_PREDECESSOR"

/* The priority stays normal. Windows does not share a core by weight, as niceness does: below a game that fills
 * every core, we would not run at all. */
void os_become_background(void)
{
    /* A recorder has no business showing a dialog, and at a log-off it must go after the game. */
    enum { LAST_TO_SHUT_DOWN = 0x100 };
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    SetProcessShutdownParameters(LAST_TO_SHUT_DOWN, SHUTDOWN_NORETRY);
}

static void (*fault_handler)(void);

static void die_of(DWORD code)
{
    fault_handler();
    TerminateProcess(GetCurrentProcess(), code); /* NOLINT(bugprone-signal-handler): it knows only POSIX's list */
}

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception)
{
    die_of(exception->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

static void on_abort(int number)
{
    const DWORD fatal_app_exit = 0x40000015;
    (void)number;
    die_of(fatal_app_exit);
}

void os_on_fault(void (*handler)(void))
{
    fault_handler = handler;
    SetUnhandledExceptionFilter(on_exception);
    signal(SIGABRT, on_abort);
}

static win_detached successor;
static const os_shared *successors_memory;

bool os_prepare_rebirth(const os_shared *shared)
{
    char program[OS_PATH_SIZE];
    char text[48];
    wchar_t identity[sizeof text];
    os_process self = os_this_process();
    text_format(text, sizeof text, "%" PRIu32 " %" PRIu64, self.pid, self.birth);
    bool ready =
        os_program_path(program, sizeof program) && win_widen(text, identity, COUNT_OF(identity)) &&
        SetEnvironmentVariableW(PREDECESSOR_VARIABLE, identity) &&
        win_detached_prepare(&successor, (const char *[]){program, "record", os_shared_name(shared), NULL});
    DWORD error = GetLastError();
    SetEnvironmentVariableW(PREDECESSOR_VARIABLE, NULL);
    successors_memory = ready ? shared : NULL;
    return ready || win_fail(error);
}

void os_rebirth(void)
{
    HANDLE process = successors_memory ? win_detached_start(&successor) : NULL;
    if (process) {
        win_keep_shared_in(process, successors_memory);
        TerminateProcess(GetCurrentProcess(), 0);
    }
}

/* Windows has no exec, so for a moment there are two of us, and the old one still holds the ring's lock. */
static void outlive_predecessor(void)
{
    enum { PATIENCE_MS = 10000 };
    wchar_t *identity = win_variable(PREDECESSOR_VARIABLE);
    if (!identity) {
        return;
    }
    wchar_t *rest;
    os_process predecessor = {.pid = wcstoul(identity, &rest, 10)};
    predecessor.birth = wcstoull(rest, NULL, 10);
    HANDLE process = win_process_open(predecessor, 0);
    if (process) {
        WaitForSingleObject(process, PATIENCE_MS);
    }
    win_close(process);
    free(identity);
    SetEnvironmentVariableW(PREDECESSOR_VARIABLE, NULL);
}

void os_describe(char *name, size_t name_size, char *version, size_t version_size)
{
    /* GetVersionEx answers with whatever the program's manifest claims to know. */
    typedef LONG(NTAPI * query)(OSVERSIONINFOW *);
    query ask = (query)win_function(L"ntdll.dll", "RtlGetVersion");
    OSVERSIONINFOW system = {.dwOSVersionInfoSize = sizeof system};
    if (ask) {
        ask(&system);
    }
    text_copy(name, name_size, "Windows");
    text_format(version, version_size, "%lu.%lu.%lu", system.dwMajorVersion, system.dwMinorVersion,
                system.dwBuildNumber);
}

bool win_find_program(const char *name, win_path *found)
{
    win_path given;
    bool has_folder = path_base_name(name) != name;
    if (has_folder ? !win_path_from(name, &given) : !win_widen(name, given.text, COUNT_OF(given.text))) {
        return false;
    }
    DWORD length = SearchPathW(NULL, given.text, L".exe", COUNT_OF(found->text), found->text, NULL);
    if (length == 0) {
        return win_fail(ERROR_FILE_NOT_FOUND);
    }
    return length < COUNT_OF(found->text) || os_fail(OS_FAIL_PATH_TOO_LONG);
}

bool os_open_document(const char *path)
{
    win_path native;
    SHELLEXECUTEINFOW request = {.cbSize = sizeof request,
                                 .fMask = SEE_MASK_NOASYNC | SEE_MASK_FLAG_NO_UI,
                                 .lpFile = native.text,
                                 .nShow = SW_SHOWNORMAL};
    return win_path_from(path, &native) && ShellExecuteExW(&request);
}

bool os_stderr_is_terminal(void)
{
    DWORD mode;
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode);
}

/* One block, the pointers and then the text, which lasts as long as the process. */
static char **narrow_arguments(wchar_t *const *wide, int count)
{
    enum { MOST_BYTES_A_UNIT = 3 };
    size_t text_size = 0;
    for (int i = 0; i < count; i++) {
        text_size += MOST_BYTES_A_UNIT * wcslen(wide[i]) + 1;
    }
    char **narrow = calloc(1, (count + 1) * sizeof *narrow + text_size);
    char *text = narrow ? (char *)(narrow + count + 1) : NULL;
    for (int i = 0; narrow && i < count; i++) {
        size_t size = MOST_BYTES_A_UNIT * wcslen(wide[i]) + 1;
        win_narrow(wide[i], text, size);
        narrow[i] = text;
        text += size;
    }
    return narrow;
}

static UINT consoles_code_page;

static void restore_code_page(void)
{
    SetConsoleOutputCP(consoles_code_page);
}

void os_prepare_main(int *count, char ***arguments)
{
    int wide_count;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &wide_count);
    char **narrow = wide ? narrow_arguments(wide, wide_count) : NULL;
    LocalFree(wide);
    if (narrow) {
        *count = wide_count;
        *arguments = narrow;
    }
    /* The code page belongs to the console, which outlives us. */
    consoles_code_page = GetConsoleOutputCP();
    if (consoles_code_page && atexit(restore_code_page) == 0) {
        SetConsoleOutputCP(CP_UTF8);
    }
    outlive_predecessor();
}
