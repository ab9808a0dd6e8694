/* Reroutes exported functions: in the import tables of those who have bound to them already, and in the export
 * table for those who will. */
#include "hooks/windows/patch.h"

#include "os/windows/modules.h"

#include <psapi.h>
#include <string.h>
#include <wchar.h>

static const route *const *routes;
static HMODULE ourselves;

bool patch_store(void *place, uintptr_t value, size_t size)
{
    /* Two threads on one page could each restore the protection that the other had set. */
    static SRWLOCK lock = SRWLOCK_INIT;
    const DWORD any_execute = PAGE_EXECUTE | PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY;
    MEMORY_BASIC_INFORMATION page;
    DWORD before;
    AcquireSRWLockExclusive(&lock);
    bool writable =
        VirtualQuery(place, &page, sizeof page) &&
        VirtualProtect(place, size, page.Protect & any_execute ? PAGE_EXECUTE_READWRITE : PAGE_READWRITE, &before);
    if (writable) {
        if (size == sizeof(LONG)) {
            InterlockedExchange(place, (LONG)value);
        } else {
            InterlockedExchangePointer(place, (void *)value);
        }
        VirtualProtect(place, size, before, &before);
    }
    ReleaseSRWLockExclusive(&lock);
    return writable;
}

static IMAGE_DATA_DIRECTORY directory_of(const BYTE *module, int which)
{
    const IMAGE_NT_HEADERS *headers = (const void *)(module + ((const IMAGE_DOS_HEADER *)module)->e_lfanew);
    bool present = headers->OptionalHeader.Magic == IMAGE_NT_OPTIONAL_HDR_MAGIC &&
                   headers->OptionalHeader.NumberOfRvaAndSizes > (DWORD)which;
    return present ? headers->OptionalHeader.DataDirectory[which] : (IMAGE_DATA_DIRECTORY){0};
}

/* Null if the module has no such export, or only forwards it. */
static DWORD *find_export(BYTE *module, const char *name)
{
    IMAGE_DATA_DIRECTORY place = directory_of(module, IMAGE_DIRECTORY_ENTRY_EXPORT);
    const IMAGE_EXPORT_DIRECTORY *exports = (const void *)(module + place.VirtualAddress);
    for (DWORD i = 0; place.Size && i < exports->NumberOfNames; i++) {
        const DWORD *names = (const void *)(module + exports->AddressOfNames);
        const WORD *ordinals = (const void *)(module + exports->AddressOfNameOrdinals);
        if (strcmp((const char *)module + names[i], name) == 0) {
            DWORD *entry = (DWORD *)(module + exports->AddressOfFunctions) + ordinals[i];
            return *entry - place.VirtualAddress < place.Size ? NULL : entry;
        }
    }
    return NULL;
}

/* An export is a 32-bit offset from its module, so it needs a jump within that reach. */
static BYTE *make_jump_above(BYTE *module, function target)
{
    enum { GRANULE = 64 << 10 };
    BYTE code[] = {0x48, 0xb8, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xe0}; /* mov rax, target; jmp rax */
    memcpy(code + 2, &target, sizeof target);
    MEMORY_BASIC_INFORMATION region;
    for (size_t offset = 0; offset < INT32_MAX && VirtualQuery(module + offset, &region, sizeof region);) {
        bool is_free = region.State == MEM_FREE;
        BYTE *jump =
            is_free ? VirtualAlloc(module + offset, sizeof code, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE) : NULL;
        if (jump) {
            DWORD before;
            memcpy(jump, code, sizeof code);
            return VirtualProtect(jump, sizeof code, PAGE_EXECUTE_READ, &before) ? jump : NULL;
        }
        offset += is_free ? GRANULE : (region.RegionSize + GRANULE - 1) / GRANULE * GRANULE;
    }
    return NULL;
}

static void reroute_export(BYTE *module, const route *r)
{
    DWORD *entry = find_export(module, r->name);
    HMODULE pinned;
    /* Pinned, or a game that unloads and reloads it would leave us pointing at nothing. */
    if (!entry || !GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                                      (const wchar_t *)module, &pinned)) {
        return;
    }
    *r->original = (function)(uintptr_t)(module + *entry);
    BYTE *jump = make_jump_above(module, r->replacement);
    if (jump) {
        patch_store(entry, (uintptr_t)(jump - module), sizeof *entry);
    }
}

/* The first module of a name is the game's view of it, such as a wrapper that loads the system's in its turn. */
static void reroute_exports(BYTE *module, const wchar_t *name, size_t length)
{
    for (const route *const *list = routes; *list; list++) {
        for (const route *r = *list; r->module; r++) {
            if (!*r->original && wcslen(r->module) == length && _wcsnicmp(r->module, name, length) == 0) {
                reroute_export(module, r);
            }
        }
    }
}

static void reroute_import(IMAGE_THUNK_DATA *import)
{
    for (const route *const *list = routes; *list; list++) {
        for (const route *r = *list; r->module; r++) {
            if (import->u1.Function == (uintptr_t)*r->original) {
                patch_store(&import->u1.Function, (uintptr_t)r->replacement, sizeof import->u1.Function);
            }
        }
    }
}

static void reroute_imports(BYTE *module)
{
    IMAGE_DATA_DIRECTORY place = directory_of(module, IMAGE_DIRECTORY_ENTRY_IMPORT);
    if (!place.VirtualAddress || module == (BYTE *)ourselves) {
        return;
    }
    const IMAGE_IMPORT_DESCRIPTOR *library = (const void *)(module + place.VirtualAddress);
    for (; library->Name && library->FirstThunk; library++) {
        for (IMAGE_THUNK_DATA *import = (void *)(module + library->FirstThunk); import->u1.Function; import++) {
            reroute_import(import);
        }
    }
}

/* Whether this comes before or after the module's imports are bound, one of the two tables catches them. */
static void NTAPI on_module(ULONG reason, const win_module_news *module, void *user)
{
    (void)user;
    if (reason == WIN_MODULE_LOADED) {
        DWORD error = GetLastError();
        reroute_exports(module->base, module->name->Buffer, module->name->Length / sizeof(wchar_t));
        reroute_imports(module->base);
        SetLastError(error);
    }
}

void patch_routes(const route *const *lists)
{
    routes = lists;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const wchar_t *)&ourselves, &ourselves);
    /* We hold the loader's lock, so the list stands still. */
    static HMODULE modules[1024];
    DWORD bytes = 0;
    K32EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &bytes);
    size_t count = (bytes < sizeof modules ? bytes : sizeof modules) / sizeof(void *);
    for (size_t i = 0; i < count; i++) {
        wchar_t name[MAX_PATH];
        DWORD length = K32GetModuleBaseNameW(GetCurrentProcess(), modules[i], name, COUNT_OF(name));
        reroute_exports((BYTE *)modules[i], name, length);
    }
    for (size_t i = 0; i < count; i++) {
        reroute_imports((BYTE *)modules[i]);
    }
    win_listen_for_modules(on_module);
}
