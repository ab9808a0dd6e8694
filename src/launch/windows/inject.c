/* Loads our hook into a process that we have just made. */
#include "launch/windows/inject.h"

#include <wchar.h>

/* The machine that the program's file was built for; 0 if it cannot be read. */
static WORD machine_of(HANDLE process)
{
    win_path native;
    char path[OS_PATH_SIZE];
    DWORD length = COUNT_OF(native.text);
    bool named = QueryFullProcessImageNameW(process, 0, native.text, &length) &&
                 win_path_to(native.text, path, sizeof path);
    os_file *file = named ? os_file_open(path, OS_OPEN_READ) : NULL;
    IMAGE_DOS_HEADER stub;
    IMAGE_FILE_HEADER header;
    bool read = file && os_file_read(file, 0, &stub, sizeof stub) &&
                os_file_read(file, (DWORD)stub.e_lfanew + sizeof(DWORD), &header, sizeof header);
    os_file_close(file);
    return read ? header.Machine : 0;
}

bool win_can_host_hook(HANDLE process)
{
    BOOL ours;
    BOOL theirs;
    if (!IsWow64Process(GetCurrentProcess(), &ours) || !IsWow64Process(process, &theirs) || !ours != !theirs) {
        return false;
    }
    /* Windows on Arm runs its own programs and ours side by side, and calls both 64-bit. */
    return (machine_of(process) == IMAGE_FILE_MACHINE_ARM64) ==
           (machine_of(GetCurrentProcess()) == IMAGE_FILE_MACHINE_ARM64);
}

bool win_inject(const PROCESS_INFORMATION *child, const wchar_t *library)
{
    if (!win_can_host_hook(child->hProcess)) {
        return win_fail(ERROR_EXE_MACHINE_TYPE_MISMATCH);
    }
    /* Not a remote thread: that would become the one that initialises the game's DLLs, some of which take it for
     * the main thread. kernel32 is at one address in every process of one kind. */
    PAPCFUNC load = (PAPCFUNC)win_function(L"kernel32.dll", "LoadLibraryW");
    size_t size = (wcslen(library) + 1) * sizeof *library;
    void *name = VirtualAllocEx(child->hProcess, NULL, size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
    return load && name && WriteProcessMemory(child->hProcess, name, library, size, NULL) &&
           QueueUserAPC(load, child->hThread, (ULONG_PTR)name);
}
