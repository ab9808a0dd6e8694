/* Copies the faulting thread's stack and name, and the list of modules, into the channel. */
#include "fault/windows/copy.h"

#include "os/windows/modules.h"
#include "stacks/windows/context.h"

#include <psapi.h>
#include <string.h>

/* A handler reads these without the lock. The recorder trusts none of it. */
static char modules[FAULT_MODULES_BYTES];
static _Atomic uint32_t modules_size;
static SRWLOCK modules_lock = SRWLOCK_INIT;

static NTSTATUS(NTAPI *ask_about_thread)(HANDLE, int, void *, ULONG, ULONG *);

/* ---- The list ---- */

static void remove_module(const void *base)
{
    copied_module module;
    for (uint32_t at = 0, size; at < modules_size; at += size) {
        memcpy(&module, modules + at, sizeof module);
        size = (uint32_t)(sizeof module + module.path_length * sizeof(wchar_t));
        if (module.base == (uint64_t)base) {
            modules_size -= size;
            memmove(modules + at, modules + at + size, modules_size - at);
            return;
        }
    }
}

static void add_module(const BYTE *base, const wchar_t *path, uint32_t length)
{
    const IMAGE_NT_HEADERS *headers = (const void *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
    copied_module module = {(uint64_t)base, headers->OptionalHeader.SizeOfImage, headers->FileHeader.TimeDateStamp,
                            headers->OptionalHeader.CheckSum, length};
    size_t size = sizeof module + length * sizeof *path;
    if (size <= sizeof modules - modules_size) {
        memcpy(modules + modules_size, &module, sizeof module);
        memcpy(modules + modules_size + sizeof module, path, length * sizeof *path);
        modules_size += (uint32_t)size;
    }
}

/* With no path it is gone. */
static void note_module(const BYTE *base, const wchar_t *path, uint32_t length)
{
    AcquireSRWLockExclusive(&modules_lock);
    remove_module(base);
    if (path) {
        add_module(base, path, length);
    }
    ReleaseSRWLockExclusive(&modules_lock);
}

static void NTAPI on_module(ULONG reason, const win_module_news *news, void *user)
{
    (void)user;
    note_module(news->base, reason == WIN_MODULE_LOADED ? news->path->Buffer : NULL,
                news->path->Length / sizeof(wchar_t));
}

void copy_prepare(void)
{
    ask_about_thread = (NTSTATUS(NTAPI *)(HANDLE, int, void *, ULONG, ULONG *))win_function(
        L"ntdll.dll", "NtQueryInformationThread");
    win_listen_for_modules(on_module);
    static HMODULE loaded[1024];
    static win_path path;
    DWORD bytes = 0;
    K32EnumProcessModules(GetCurrentProcess(), loaded, sizeof loaded, &bytes);
    for (size_t i = 0; i < COUNT_OF(loaded) && i < bytes / sizeof(void *); i++) {
        /* Held, or another thread could unload it under us. */
        HMODULE held;
        if (GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (const wchar_t *)loaded[i], &held)) {
            note_module((const BYTE *)held, path.text, GetModuleFileNameW(held, path.text, COUNT_OF(path.text)));
            FreeLibrary(held);
        }
    }
}

/* ---- At a fault ---- */

/* GetThreadDescription would use the heap. */
static void copy_thread_name(char *out, size_t size)
{
    enum { THREAD_NAME_INFORMATION = 38, MOST_UNITS = 64 };
    struct {
        UNICODE_STRING name;
        wchar_t text[MOST_UNITS];
    } answer;
    char narrow[3 * MOST_UNITS];
    if (ask_about_thread &&
        ask_about_thread(GetCurrentThread(), THREAD_NAME_INFORMATION, &answer, sizeof answer, NULL) >= 0) {
        int length = WideCharToMultiByte(CP_UTF8, 0, answer.name.Buffer, answer.name.Length / 2, narrow,
                                         sizeof narrow, NULL, NULL);
        text_copy_utf8(out, size, narrow, (size_t)length);
    }
}

void copy_keep(channel *c, fault_ticket ticket, const fault_note *note)
{
    uint8_t *stack_room;
    char *modules_room;
    if (!channel_fault_room(c, ticket, &stack_room, &modules_room)) {
        return;
    }
    fault_copy copy = {0};
    copy.stack_size = (uint32_t)stack_extent(GetCurrentProcess(), note->fault.registers.sp, FAULT_STACK_BYTES,
                                             &copy.stack_address);
    memcpy(stack_room, (const void *)copy.stack_address, copy.stack_size);
    copy_thread_name(copy.thread_name, sizeof copy.thread_name);
    uint32_t size = modules_size;
    size = size < sizeof modules ? size : sizeof modules;
    memcpy(modules_room, modules, size);
    channel_keep_fault_copy(c, ticket, &copy, note->process, size);
}
