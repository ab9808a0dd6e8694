/* DbgHelp, for a worker. It is opened from the system's folder: a game often has an old one beside it. */
#ifndef CRASHCAM_STACKS_WINDOWS_DBGHELP_H
#define CRASHCAM_STACKS_WINDOWS_DBGHELP_H

#include "os/windows/win32.h"

#include <dbghelp.h>

/* clang-format off */
#define DBGHELP_FUNCTIONS(X) \
    X(DWORD, SymSetOptions, (DWORD)) \
    X(BOOL, SymInitializeW, (HANDLE, PCWSTR, BOOL)) \
    X(DWORD64, SymLoadModuleExW, (HANDLE, HANDLE, PCWSTR, PCWSTR, DWORD64, DWORD, MODLOAD_DATA *, DWORD)) \
    X(BOOL, SymGetModuleInfoW64, (HANDLE, DWORD64, IMAGEHLP_MODULEW64 *)) \
    X(BOOL, SymFromAddrW, (HANDLE, DWORD64, DWORD64 *, SYMBOL_INFOW *)) \
    X(BOOL, SymGetLineFromAddrW64, (HANDLE, DWORD64, DWORD *, IMAGEHLP_LINEW64 *)) \
    X(DWORD, SymAddrIncludeInlineTrace, (HANDLE, DWORD64)) \
    X(BOOL, SymQueryInlineTrace, (HANDLE, DWORD64, DWORD, DWORD64, DWORD64, DWORD *, DWORD *)) \
    X(BOOL, SymFromInlineContextW, (HANDLE, DWORD64, ULONG, DWORD64 *, SYMBOL_INFOW *)) \
    X(BOOL, SymGetLineFromInlineContextW, (HANDLE, DWORD64, ULONG, DWORD64, DWORD *, IMAGEHLP_LINEW64 *)) \
    X(BOOL, StackWalk64, (DWORD, HANDLE, HANDLE, STACKFRAME64 *, void *, PREAD_PROCESS_MEMORY_ROUTINE64, \
                          PFUNCTION_TABLE_ACCESS_ROUTINE64, PGET_MODULE_BASE_ROUTINE64, \
                          PTRANSLATE_ADDRESS_ROUTINE64)) \
    X(BOOL, MiniDumpWriteDump, (HANDLE, DWORD, HANDLE, MINIDUMP_TYPE, MINIDUMP_EXCEPTION_INFORMATION *, \
                                MINIDUMP_USER_STREAM_INFORMATION *, MINIDUMP_CALLBACK_INFORMATION *))
/* clang-format on */

typedef struct dbghelp {
#define MEMBER(result, name, parameters)                                   \
    result(WINAPI *name) parameters; /* NOLINT(bugprone-macro-parentheses) \
                                      */
    DBGHELP_FUNCTIONS(MEMBER)
#undef MEMBER
} dbghelp;

/* With options under which it asks no server and searches no path. */
bool dbghelp_open(dbghelp *d);
/* A search path for SymInitializeW, which would make up its own for an empty one. */
#define DBGHELP_NO_PATH L"\\\\.\\NUL"

/* A new file in the user's temporary folder, which goes with its last handle; or null. */
HANDLE dbghelp_scratch_file(win_path *path);

#endif
