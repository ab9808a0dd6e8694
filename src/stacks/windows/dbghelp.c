/* Opens DbgHelp, and keeps it on this machine. */
#include "stacks/windows/dbghelp.h"

#include <inttypes.h>
#include <wchar.h>

static void forget_symbol_paths(void)
{
    static const wchar_t *const names[] = {L"_NT_SYMBOL_PATH",   L"_NT_ALT_SYMBOL_PATH",
                                           L"_NT_SYMBOL_PROXY",  L"_NT_ALTERNATE_SYMBOL_PATH",
                                           L"_NT_SYMCACHE_PATH", L"_NT_EXECUTABLE_IMAGE_PATH"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        SetEnvironmentVariableW(names[i], NULL);
    }
}

bool dbghelp_open(dbghelp *d)
{
    forget_symbol_paths();
    HMODULE library = LoadLibraryExW(L"dbghelp.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    bool whole = library != NULL;
    /* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FIND(result, name, parameters)                                          \
    d->name = (result(WINAPI *) parameters)os_library_function(library, #name); \
    whole = whole && d->name;
    /* NOLINTEND(bugprone-macro-parentheses) */
    DBGHELP_FUNCTIONS(FIND)
#undef FIND
    if (whole) {
        /* The path that the linker left in an image can be a share on the network. */
        d->SymSetOptions(SYMOPT_IGNORE_CVREC | SYMOPT_IGNORE_NT_SYMPATH | SYMOPT_DISABLE_SYMSRV_AUTODETECT |
                         SYMOPT_EXACT_SYMBOLS | SYMOPT_NO_PROMPTS | SYMOPT_FAIL_CRITICAL_ERRORS |
                         SYMOPT_DEFERRED_LOADS | SYMOPT_LOAD_LINES | SYMOPT_UNDNAME);
    }
    return whole;
}

HANDLE dbghelp_scratch_file(win_path *path)
{
    uint64_t chance;
    char name[40];
    DWORD length = GetTempPathW(MAX_PATH + 1, path->text);
    if (length == 0 || length > MAX_PATH || !os_random(&chance, sizeof chance)) {
        return NULL;
    }
    text_format(name, sizeof name, "crashcam-%016" PRIx64 ".tmp", chance);
    win_widen(name, path->text + length, COUNT_OF(path->text) - length);
    win_private storage;
    HANDLE file = CreateFileW(path->text, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_DELETE,
                              win_private_attributes(&storage), CREATE_NEW,
                              FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    return file == INVALID_HANDLE_VALUE ? NULL : file;
}
