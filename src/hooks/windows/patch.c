/* Reroutes exported functions: in the import tables of those who have bound to them already, and in the export
 * table for those who will. Or has them detoured as their module is loaded. */
#include "hooks/windows/patch.h"

#include "hooks/windows/detour.h"
#include "hooks/windows/prologue.h"
#include "os/windows/modules.h"

#include <psapi.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>

static const route *const *routes, *const *detours;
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

BYTE *patch_allocate_above(uintptr_t address, uintptr_t reach)
{
    const uintptr_t granule = 64 << 10;
    MEMORY_BASIC_INFORMATION region;
    for (uintptr_t at = address / granule * granule + granule;
         at - address < reach - granule && VirtualQuery((void *)at, &region, sizeof region);) {
        bool is_free = region.State == MEM_FREE;
        BYTE *page = is_free ? VirtualAlloc((void *)at, 1, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE) : NULL;
        if (page) {
            return page;
        }
        at += is_free ? granule : (region.RegionSize + granule - 1) / granule * granule;
    }
    return NULL;
}

bool patch_seal(BYTE *page)
{
    DWORD before;
    return VirtualProtect(page, 1, PAGE_EXECUTE_READ, &before);
}

/* An export is a 32-bit offset from its module, so it needs a jump within that reach. */
static void reroute_export(BYTE *module, DWORD *entry, const route *r)
{
    BYTE *jump = patch_allocate_above((uintptr_t)module, INT32_MAX);
    if (jump) {
        prologue_write_far_jump(jump, (uintptr_t)r->replacement);
    }
    if (jump && patch_seal(jump)) {
        patch_store(entry, (uintptr_t)(jump - module), sizeof *entry);
    }
}

static void detour_export(const route *r)
{
    problem why;
    /* Under the loader's lock we cannot join the recording, to tell it. */
    if (!detour_function(*r->original, r->replacement, r->name, &why)) {
        fprintf(stderr, "crashcam: %s\n", why.text);
        *r->original = NULL;
    }
}

/* The first module of a name is the game's view of it, such as a wrapper that loads the system's in its turn. */
static DWORD *claim_export(BYTE *module, const wchar_t *name, size_t length, const route *r)
{
    bool wanted = !*r->original && wcslen(r->module) == length && _wcsnicmp(r->module, name, length) == 0;
    DWORD *entry = wanted ? find_export(module, r->name) : NULL;
    HMODULE pinned;
    /* Pinned, or a game that unloads and reloads it would leave us pointing at nothing. */
    if (!entry || !GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                                      (const wchar_t *)module, &pinned)) {
        return NULL;
    }
    *r->original = (function)(uintptr_t)(module + *entry);
    return entry;
}

static void hook_exports(BYTE *module, const wchar_t *name, size_t length)
{
    for (const route *const *list = routes; *list; list++) {
        for (const route *r = *list; r->module; r++) {
            DWORD *entry = claim_export(module, name, length, r);
            if (entry) {
                reroute_export(module, entry, r);
            }
        }
    }
    for (const route *const *list = detours; *list; list++) {
        for (const route *r = *list; r->module; r++) {
            if (claim_export(module, name, length, r)) {
                detour_export(r);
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

/* These hook whatever their imports point to. One that found our function there, having hooked the system's
 * before, would call itself for ever. */
static bool is_overlay(const wchar_t *name)
{
    static const wchar_t *const beginnings[] = {L"gameoverlayrenderer", L"discordhook", L"rtsshooks", L"fraps"};
    for (size_t i = 0; i < COUNT_OF(beginnings); i++) {
        if (_wcsnicmp(name, beginnings[i], wcslen(beginnings[i])) == 0) {
            return true;
        }
    }
    return false;
}

static void reroute_imports(BYTE *module, const wchar_t *name)
{
    IMAGE_DATA_DIRECTORY place = directory_of(module, IMAGE_DIRECTORY_ENTRY_IMPORT);
    if (!place.VirtualAddress || module == (BYTE *)ourselves || is_overlay(name)) {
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
        hook_exports(module->base, module->name->Buffer, module->name->Length / sizeof(wchar_t));
        reroute_imports(module->base, module->name->Buffer);
        SetLastError(error);
    }
}

void patch_routes(const route *const *rerouted, const route *const *detoured)
{
    routes = rerouted;
    detours = detoured;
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
        hook_exports((BYTE *)modules[i], name, length);
    }
    for (size_t i = 0; i < count; i++) {
        wchar_t name[MAX_PATH] = L"";
        K32GetModuleBaseNameW(GetCurrentProcess(), modules[i], name, COUNT_OF(name));
        reroute_imports((BYTE *)modules[i], name);
    }
    win_listen_for_modules(on_module);
}
