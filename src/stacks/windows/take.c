/* Copies the threads and the module list of a live process. Threads are stopped one at a time, each for as long as
 * its stack takes to copy: Windows does not let them go on if we die meanwhile. */
#include "os/windows/win32.h"
#include "stacks/windows/pe.h"
#include "stacks/windows/snapshot.h"

#include <stdlib.h>
#include <tlhelp32.h>
#include <winternl.h>

enum { LEADING_STACK_BYTES = 8 << 20, OTHER_STACK_BYTES = 256 << 10 };

typedef struct taking {
    const stack_target *target;
    stack_snapshot *snapshot;
    HANDLE process;
} taking;

static bool read_memory(HANDLE process, const void *address, void *out, size_t size)
{
    return ReadProcessMemory(process, address, out, size, NULL);
}

/* ---- Threads ---- */

static void copy_name(HANDLE handle, thread_copy *thread)
{
    typedef HRESULT(WINAPI * getter)(HANDLE, wchar_t **);
    getter get = (getter)win_function(L"kernelbase.dll", "GetThreadDescription");
    wchar_t *wide;
    char name[OS_PATH_SIZE];
    if (get && SUCCEEDED(get(handle, &wide))) {
        text_copy_printable(thread->name, sizeof thread->name, win_narrow(wide, name, sizeof name) ? name : "");
        LocalFree(wide);
    }
}

static void copy_stack(HANDLE process, thread_copy *thread, size_t most_bytes)
{
    size_t size = stack_extent(process, thread->registers.sp, most_bytes, &thread->stack_address);
    bool read = thread->stack && read_memory(process, (void *)thread->stack_address, thread->stack, size);
    thread->stack_size = read ? size : 0;
}

static void copy_running(const taking *t, HANDLE handle, thread_copy *thread, size_t most_bytes)
{
    CONTEXT context = {.ContextFlags = CONTEXT_UNWOUND};
    if (SuspendThread(handle) == (DWORD)-1) {
        return;
    }
    if (GetThreadContext(handle, &context)) {
        stack_registers_from_context(&thread->registers, &context);
        copy_stack(t->process, thread, most_bytes);
    }
    ResumeThread(handle);
}

static void copy_thread(const taking *t, DWORD id)
{
    stack_snapshot *s = t->snapshot;
    const stack_fault *fault = t->target->fault;
    bool crashed = fault && fault->thread == id;
    HANDLE handle = OpenThread(THREAD_SUSPEND_RESUME | THREAD_GET_CONTEXT | THREAD_QUERY_INFORMATION, FALSE, id);
    /* It may have ended since it was listed, and its id be a stranger's. */
    bool is_there =
        handle ? GetProcessIdOfThread(handle) == t->target->process.pid : GetLastError() == ERROR_ACCESS_DENIED;
    if (is_there || crashed) {
        thread_copy *thread = &s->threads[s->thread_count++];
        *thread = (thread_copy){.id = id, .crashed = crashed, .presents = id == t->target->presenting_thread};
        size_t most_bytes = thread->crashed || thread->presents ? LEADING_STACK_BYTES : OTHER_STACK_BYTES;
        thread->stack = malloc(most_bytes);
        if (is_there && handle) {
            copy_name(handle, thread);
        }
        if (crashed && fault->registers.machine == STACK_MACHINE_X86_64) {
            thread->registers = fault->registers;
            copy_stack(t->process, thread, most_bytes);
        } else if (is_there && handle) {
            copy_running(t, handle, thread, most_bytes);
        }
        uint8_t *fitted = thread->stack ? realloc(thread->stack, thread->stack_size + 1) : NULL;
        thread->stack = fitted ? fitted : thread->stack;
        if (!thread->registers.machine) {
            stacks_note(&s->known, "some threads have no frames: they could not be stopped");
        }
    }
    win_close(handle);
}

static void copy_threads(const taking *t)
{
    DWORD crashed = t->target->fault ? (DWORD)t->target->fault->thread : 0;
    DWORD presenting = (DWORD)t->target->presenting_thread;
    if (crashed) {
        copy_thread(t, crashed);
    }
    if (presenting && presenting != crashed) {
        copy_thread(t, presenting);
    }
    HANDLE list = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 entry = {.dwSize = sizeof entry};
    for (BOOL more = Thread32First(list, &entry); more; more = Thread32Next(list, &entry)) {
        DWORD id = entry.th32ThreadID;
        if (entry.th32OwnerProcessID != t->target->process.pid || id == crashed || id == presenting) {
            continue;
        }
        if (t->snapshot->thread_count == STACKS_MAX_THREADS) {
            stacks_note(&t->snapshot->known, "only %d of the game's threads are listed", STACKS_MAX_THREADS);
            break;
        }
        copy_thread(t, id);
    }
    win_close(list);
}

/* ---- Modules ---- */

typedef struct loaded_image {
    HANDLE process;
    const char *base;
} loaded_image;

static bool read_image(void *user, uint64_t offset, void *out, size_t size)
{
    const loaded_image *from = user;
    return read_memory(from->process, from->base + offset, out, size);
}

static void copy_module(const taking *t, const LDR_DATA_TABLE_ENTRY *entry)
{
    pe_image image;
    wchar_t path[OS_PATH_SIZE];
    loaded_image loaded = {t->process, entry->DllBase};
    if (!pe_open(&image, (byte_source){read_image, &loaded}, true)) {
        return;
    }
    size_t bytes = entry->FullDllName.Length;
    bool has_path = bytes < sizeof path && read_memory(t->process, entry->FullDllName.Buffer, path, bytes);
    copied_module found = {(uint64_t)entry->DllBase, image.size, image.stamp, image.checksum,
                           has_path ? (uint32_t)(bytes / sizeof *path) : 0};
    stack_module *module = snapshot_add_module(t->snapshot, &found, path);
    if (module) {
        pe_identify(&image, module);
    }
}

/* The loader's own list. Tool Help would cut long paths, and the Process Status calls walk it anew for each name.
 */
static void copy_modules(const taking *t)
{
    typedef NTSTATUS(NTAPI * query)(HANDLE, PROCESSINFOCLASS, void *, ULONG, ULONG *);
    query ask = (query)win_function(L"ntdll.dll", "NtQueryInformationProcess");
    PROCESS_BASIC_INFORMATION basics;
    PEB_LDR_DATA *loader;
    LDR_DATA_TABLE_ENTRY entry;
    if (!ask || ask(t->process, ProcessBasicInformation, &basics, sizeof basics, NULL) < 0 ||
        !read_memory(t->process, &basics.PebBaseAddress->Ldr, &loader, sizeof(void *)) ||
        !read_memory(t->process, &loader->InMemoryOrderModuleList, &entry.InMemoryOrderLinks,
                     sizeof(LIST_ENTRY))) {
        return;
    }
    for (size_t count = 0; entry.InMemoryOrderLinks.Flink != &loader->InMemoryOrderModuleList; count++) {
        const char *next =
            (char *)entry.InMemoryOrderLinks.Flink - offsetof(LDR_DATA_TABLE_ENTRY, InMemoryOrderLinks);
        if (count > STACKS_MAX_MODULES || !read_memory(t->process, next, &entry, sizeof entry)) {
            stacks_note(&t->snapshot->known, "only %zu of the game's modules are listed",
                        t->snapshot->known.module_count);
            return;
        }
        copy_module(t, &entry);
    }
}

/* ---- The whole ---- */

/* Null, or why there is nothing. */
static const char *copy_process(const taking *t)
{
    BOOL is_32_bit = FALSE;
    if (IsWow64Process(t->process, &is_32_bit) && is_32_bit) {
        return "it is a 32-bit program";
    }
    copy_threads(t);
    copy_modules(t);
    /* A game that was ended meanwhile has left holes in the copy. */
    if (WaitForSingleObject(t->process, 0) != WAIT_TIMEOUT) {
        return "it had ended";
    }
    return t->snapshot->known.module_count ? NULL : "its memory could not be read";
}

stack_snapshot *stack_snapshot_take(const stack_target *target, problem *why)
{
    taking t = {target, snapshot_create(why), NULL};
    if (!t.snapshot) {
        return NULL;
    }
    t.snapshot->fault_code = target->fault ? target->fault->code : 0;
    t.process = win_process_open(target->process, PROCESS_QUERY_INFORMATION | PROCESS_VM_READ);
    const char *failure = t.process ? copy_process(&t)
                          : os_process_alive(target->process)
                              ? "the system, or the game's protection, does not allow it"
                              : "it had ended";
    win_close(t.process);
    if (failure) {
        stack_snapshot_free(t.snapshot);
        problem_set(why, "the game's threads could not be read: %s", failure);
        return NULL;
    }
    return t.snapshot;
}
