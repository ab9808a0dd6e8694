/* What the Windows files share: UTF-16, native paths, command lines, and objects that are private to the user. */
#ifndef CRASHCAM_OS_WINDOWS_WIN32_H
#define CRASHCAM_OS_WINDOWS_WIN32_H

#include "os/files.h"
#include "os/outer_run.h"
#include "os/text.h"
#include "os/watch.h"

#include <windows.h>

/* With this set, the Vulkan loader runs our layer. */
#define WIN_VULKAN_VARIABLE "CRASHCAM_VULKAN_LAYER"

/* Sets os_last_error(), and returns false. */
bool win_fail(DWORD error);
/* Accepts null and INVALID_HANDLE_VALUE, and keeps os_last_error(). */
void win_close(HANDLE handle);
/* The value, to free(); null if it is unset or empty. */
wchar_t *win_variable(const wchar_t *name);
/* A function of a module that is already loaded, or null. */
void (*win_function(const wchar_t *module, const char *name))(void);

#define WIN_TICKS_PER_MS 10000

static inline uint64_t win_ticks_of(FILETIME time)
{
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

/* ---- Text (wide.c) ---- */

/* Capacities count characters, with the terminator. Text that does not fit is an error. */
bool win_widen(const char *text, wchar_t *out, size_t capacity);
bool win_narrow(const wchar_t *text, char *out, size_t size);

typedef struct win_path {
    wchar_t text[OS_PATH_SIZE + 8];
} win_path;

/* Absolute, with backslashes, and with the prefix that lifts MAX_PATH where it is needed. */
bool win_path_from(const char *path, win_path *native);
/* The way back: UTF-8, with slashes and no prefix. */
bool win_path_to(const wchar_t *native, char *out, size_t size);

/* The most that CreateProcess takes. */
#define WIN_COMMAND_LINE_CAPACITY 32768

/* A line, to free(), that the C runtime splits into exactly `program` and `arguments`, which ends with null. For a
 * batch file it fails with ERROR_BAD_ARGUMENTS if cmd.exe would take part of an argument for a command. */
wchar_t *win_command_line(const wchar_t *program, const char *const *arguments);

/* ---- Shared memory (shared.c) ---- */

typedef struct win_private {
    SECURITY_ATTRIBUTES attributes;
    SECURITY_DESCRIPTOR descriptor;
    DWORD list[(sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE) / sizeof(DWORD)];
} win_private;

/* Attributes, kept in `storage`, that open an object to this user alone. Null on failure. */
SECURITY_ATTRIBUTES *win_private_attributes(win_private *storage);
/* After this, the memory's name works for as long as `process` lives. */
bool win_keep_shared_in(HANDLE process, const os_shared *shared);

/* For `crashcam run` (outer_run.c). Its descendants can find the memory for as long as the handle is open. */
HANDLE win_put_up_sign(const os_outer_run *run, const os_shared *shared);

/* ---- Processes (process.c) ---- */

os_process win_process_of(HANDLE process);
/* With SYNCHRONIZE and PROCESS_QUERY_LIMITED_INFORMATION besides `access`. It opens an ended process too, for as
 * long as anyone holds a handle to it. Null if the pid is now another's. */
HANDLE win_process_open(os_process process, DWORD access);
/* Gives `process` a handle that it never closes, so that the object lives as long as it does. */
bool win_keep_alive_in(HANDLE process, HANDLE object);

/* All that CreateProcess needs to start a process that stands apart from this one. */
typedef struct win_detached {
    win_path program;
    wchar_t directory[MAX_PATH];
    wchar_t *command_line, *environment;
} win_detached;

/* Call win_detached_free whatever this returns. */
bool win_detached_prepare(win_detached *plan, const char *const *arguments);
/* The new process's handle, or null. */
HANDLE win_detached_start(const win_detached *plan);
void win_detached_free(win_detached *plan);

/* ---- The recorder's side (watch.c, recorder.c) ---- */

/* Of a process that has ended. */
os_end win_end_of(HANDLE process);
/* Looks where a command prompt would, and adds ".exe" to a name that has no extension. */
bool win_find_program(const char *name, win_path *found);

#endif
