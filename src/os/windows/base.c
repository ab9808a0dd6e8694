/* Errors, clocks, the environment and run-time libraries on Windows. */
#include "os/windows/win32.h"

#include <bcrypt.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#ifndef ERROR_DISK_QUOTA_EXCEEDED
#define ERROR_DISK_QUOTA_EXCEEDED 1295 /* mingw-w64 10 lacks it */
#endif

const char os_recorder_file_name[] = "crashcam.exe";

int os_last_error(void)
{
    return (int)GetLastError();
}

void os_set_last_error(int error)
{
    SetLastError((DWORD)error);
}

bool win_fail(DWORD error)
{
    SetLastError(error);
    return false;
}

bool os_fail(os_failure failure)
{
    static const DWORD errors[] = {[OS_FAIL_PATH_TOO_LONG] = ERROR_FILENAME_EXCED_RANGE,
                                   [OS_FAIL_FILE_TOO_BIG] = ERROR_BAD_LENGTH,
                                   [OS_FAIL_NO_MEMORY] = ERROR_NOT_ENOUGH_MEMORY};
    return win_fail(errors[failure]);
}

void win_close(HANDLE handle)
{
    DWORD error = GetLastError();
    if (handle && handle != INVALID_HANDLE_VALUE) {
        CloseHandle(handle);
    }
    SetLastError(error);
}

os_error_kind os_error_kind_of(int error)
{
    switch (error) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
        return OS_ERROR_NOT_FOUND;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
    case ERROR_DIR_NOT_EMPTY:
        return OS_ERROR_EXISTS;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
    case ERROR_DISK_QUOTA_EXCEEDED:
    case ERROR_FILE_TOO_LARGE:
        return OS_ERROR_NO_SPACE;
    case ERROR_LOCK_VIOLATION:
    case ERROR_SHARING_VIOLATION:
        return OS_ERROR_BUSY;
    default:
        return OS_ERROR_OTHER;
    }
}

void os_error_text(int error, char *out, size_t size)
{
    wchar_t wide[256];
    char text[3 * COUNT_OF(wide)];
    DWORD flags = FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    DWORD length = FormatMessageW(flags, NULL, (DWORD)error, 0, wide, COUNT_OF(wide), NULL);
    while (length > 0 && wcschr(L" .\r\n", wide[length - 1])) {
        length--;
    }
    wide[length] = L'\0';
    if (length > 0 && win_narrow(wide, text, sizeof text)) {
        text_copy_utf8(out, size, text, strlen(text));
    } else {
        text_format(out, size, "Windows error %d", error);
    }
}

int64_t os_now_ns(void)
{
    LARGE_INTEGER ticks;
    LARGE_INTEGER per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return ticks.QuadPart / per_second.QuadPart * NS_PER_SECOND +
           ticks.QuadPart % per_second.QuadPart * NS_PER_SECOND / per_second.QuadPart;
}

void os_sleep_ms(uint32_t ms)
{
    Sleep(ms);
}

bool os_random(void *out, size_t size)
{
    return BCryptGenRandom(NULL, out, (ULONG)size, BCRYPT_USE_SYSTEM_PREFERRED_RNG) >= 0 ||
           win_fail(ERROR_GEN_FAILURE);
}

wchar_t *win_variable(const wchar_t *name)
{
    DWORD capacity = GetEnvironmentVariableW(name, NULL, 0);
    wchar_t *value = capacity > 1 ? malloc(capacity * sizeof *value) : NULL;
    DWORD length = value ? GetEnvironmentVariableW(name, value, capacity) : 0;
    if (length == 0 || length >= capacity) {
        free(value);
        return NULL;
    }
    return value;
}

bool os_get_environment(const char *name, char *out, size_t size)
{
    wchar_t wide_name[128];
    wchar_t *value = win_widen(name, wide_name, COUNT_OF(wide_name)) ? win_variable(wide_name) : NULL;
    bool found = win_narrow(value ? value : L"", out, size) && out[0];
    free(value);
    return found;
}

static bool module_file(HMODULE module, char *out, size_t size)
{
    win_path path;
    DWORD length = GetModuleFileNameW(module, path.text, COUNT_OF(path.text));
    return length > 0 && length < COUNT_OF(path.text) && win_path_to(path.text, out, size);
}

bool os_program_path(char *out, size_t size)
{
    return module_file(NULL, out, size);
}

static HMODULE this_module(DWORD flags)
{
    HMODULE module = NULL;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | flags, (const void *)os_recorder_file_name,
                       &module);
    return module;
}

bool os_module_path(char *out, size_t size)
{
    return module_file(this_module(GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT), out, size);
}

bool os_watch_this_process(void (*at_exit)(void))
{
    /* A DLL's exit handlers also run when it is unloaded, and an exception filter that calls us must stay valid.
     */
    return this_module(GET_MODULE_HANDLE_EX_FLAG_PIN) && (atexit(at_exit) == 0 || os_fail(OS_FAIL_NO_MEMORY));
}

uint32_t os_fork_count(void)
{
    return 0;
}

bool os_is_program(const char *path)
{
    os_file_facts facts;
    return os_path_facts(path, &facts) && (!facts.is_directory || win_fail(ERROR_ACCESS_DENIED));
}

static bool is_program_in(wchar_t *directory, const char *file_name, char *out, size_t size)
{
    char narrow[OS_PATH_SIZE];
    directory += directory[0] == L'"';
    directory[wcscspn(directory, L"\"")] = L'\0';
    return directory[0] && win_path_to(directory, narrow, sizeof narrow) &&
           path_join(out, size, narrow, file_name) && os_is_program(out);
}

bool os_find_in_path(const char *file_name, char *out, size_t size)
{
    wchar_t *list = win_variable(L"PATH");
    bool found = false;
    for (wchar_t *entry = list, *next; entry && !found; entry = next) {
        next = wcschr(entry, L';');
        if (next) {
            *next++ = L'\0';
        }
        found = is_program_in(entry, file_name, out, size);
    }
    free(list);
    return found || win_fail(ERROR_FILE_NOT_FOUND);
}

void *os_library_open(const char *name)
{
    /* One that is loaded already is found wherever it came from; the working directory is never searched. */
    wchar_t wide[MAX_PATH];
    return win_widen(name, wide, COUNT_OF(wide)) ? LoadLibraryExW(wide, NULL, LOAD_LIBRARY_SEARCH_SYSTEM32) : NULL;
}

void (*os_library_function(void *library, const char *name))(void)
{
    return (void (*)(void))GetProcAddress(library, name);
}

void os_library_close(void *library)
{
    if (library) {
        FreeLibrary(library);
    }
}

void (*win_function(const wchar_t *module, const char *name))(void)
{
    HMODULE loaded = GetModuleHandleW(module);
    return loaded ? os_library_function(loaded, name) : NULL;
}
