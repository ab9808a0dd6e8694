/* Detours, and how they live beside other programs' hooks.
 *
 *     function -> relay -> gate -> replacement -> moved prologue -> the rest of the function
 *
 * Each rewriting of a function is a layer. When another hook covers ours we add a layer over it, and the one below
 * only passes calls on. Nothing is ever taken back: another hook may have a copy of our jump. */
#include "hooks/windows/detour.h"

#include "hooks/windows/prologue.h"

#include <string.h>

enum { LAYERS = 64, JUMP = 0xe9 };

typedef struct detour_layer {
    BYTE *target;
    BYTE found[PROLOGUE_MOST]; /* at `target`, before we wrote there */
    function replacement;
    BYTE *relay;                      /* within a near jump of `target`; null if the prologue was refused */
    uint64_t relay_start, gate_start; /* to notice a hook that follows our jumps and rewrites these */
    _Atomic(BYTE *) unhooked;         /* runs the function as its file has it; made when it is first needed */
} detour_layer;

/* Only ever added to, so a reader needs no lock. */
static detour_layer layers[LAYERS];
static _Atomic size_t layer_count;
static DWORD entered_key = TLS_OUT_OF_INDEXES; /* a thread's value has a bit for each layer that it is inside */

static uint64_t word_at(uintptr_t address)
{
    uint64_t word;
    memcpy(&word, (const void *)address, sizeof word);
    return word;
}

/* A page with a jump to `relayed`, followed by the moved prologue. */
static BYTE *make_page(const BYTE *target, const BYTE code[PROLOGUE_READ], size_t least, function relayed)
{
    const uintptr_t reach = (uintptr_t)1 << 30;
    BYTE *page = patch_allocate_above((uintptr_t)target > reach ? (uintptr_t)target - reach : 0, 2 * reach);
    if (!page) {
        return NULL;
    }
    BYTE *moved = page + PROLOGUE_FAR_JUMP;
    prologue_write_far_jump(page, (uintptr_t)relayed);
    /* As much as can be moved, since a later hook may write a longer jump over the rest. */
    size_t count = PROLOGUE_MOST;
    while (count >= least && !prologue_move(code, (uintptr_t)target, count, moved, (uintptr_t)moved)) {
        count--;
    }
    if (count < least || !patch_seal(page)) {
        VirtualFree(page, 0, MEM_RELEASE);
        return NULL;
    }
    return page;
}

static function prologue_in(const BYTE *page)
{
    return (function)(uintptr_t)(page + PROLOGUE_FAR_JUMP);
}

static bool read_from_file(const BYTE *address, BYTE code[PROLOGUE_READ])
{
    HMODULE module;
    win_path native;
    char path[OS_PATH_SIZE];
    if (!GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                            (const wchar_t *)address, &module) ||
        !GetModuleFileNameW(module, native.text, COUNT_OF(native.text)) ||
        !win_path_to(native.text, path, sizeof path)) {
        return false;
    }
    const BYTE *base = (const BYTE *)module;
    const IMAGE_NT_HEADERS *headers = (const void *)(base + ((const IMAGE_DOS_HEADER *)base)->e_lfanew);
    const IMAGE_SECTION_HEADER *sections = IMAGE_FIRST_SECTION(headers);
    os_file *file = os_file_open(path, OS_OPEN_READ);
    bool read = false;
    for (WORD i = 0; file && !read && i < headers->FileHeader.NumberOfSections; i++) {
        size_t offset = (size_t)(address - base) - sections[i].VirtualAddress;
        read = offset < sections[i].SizeOfRawData &&
               os_file_read(file, sections[i].PointerToRawData + offset, code, PROLOGUE_READ);
    }
    os_file_close(file);
    /* Past where any hook writes, so that a file which is packed or was replaced is not believed. */
    return read && memcmp(code + PROLOGUE_MOST, address + PROLOGUE_MOST, PROLOGUE_READ - PROLOGUE_MOST) == 0;
}

/* An overlay that hooks a function twice, once on each side of us, and remembers one original leads every call
 * back to us. Only the function's own first instructions end that circle, and only its file still has them. */
static function way_past_every_hook(detour_layer *layer)
{
    BYTE *page = atomic_load(&layer->unhooked);
    if (!page) {
        BYTE code[PROLOGUE_READ];
        if (read_from_file(layer->target, code)) {
            size_t count = PROLOGUE_MOST;
            while (count > PROLOGUE_NEAR_JUMP && code[count - 1] == layer->target[count - 1]) {
                count--;
            }
            page = make_page(layer->target, code, count, NULL);
        }
        page = page ? page : layer->relay;
        atomic_store(&layer->unhooked, page);
    }
    return prologue_in(page);
}

/* The x64 convention lets a function be given more arguments than it takes, so one shape serves all. */
#define WORDS \
    uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e, uintptr_t f, uintptr_t g, uintptr_t h
#define SPREAD(w) (w)[0], (w)[1], (w)[2], (w)[3], (w)[4], (w)[5], (w)[6], (w)[7]

static uintptr_t enter(size_t index, const uintptr_t *words)
{
    detour_layer *layer = &layers[index];
    DWORD error = GetLastError();
    detour_call call = {prologue_in(layer->relay), (uintptr_t)TlsGetValue(entered_key)};
    bool is_first = true;
    for (size_t i = 0; i < LAYERS && call.outer_layers >> i; i++) {
        is_first = is_first && !(call.outer_layers >> i & 1 && layers[i].target == layer->target);
    }
    if (call.outer_layers >> index & 1) {
        call.original = way_past_every_hook(layer);
    }
    TlsSetValue(entered_key, (void *)(uintptr_t)(call.outer_layers | (uint64_t)1 << index));
    SetLastError(error);
    uintptr_t result = is_first ? ((uintptr_t(*)(detour_call *, WORDS))layer->replacement)(&call, SPREAD(words))
                                : ((uintptr_t(*)(WORDS))call.original)(SPREAD(words));
    TlsSetValue(entered_key, (void *)(uintptr_t)call.outer_layers);
    return result;
}

/* A gate tells which layer a call came through. They are compiled, so that stacks can be walked through them. */
/* clang-format off */
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define EVERY_OCTAL_INDEX(X) \
    EIGHT(X, 00) EIGHT(X, 01) EIGHT(X, 02) EIGHT(X, 03) EIGHT(X, 04) EIGHT(X, 05) EIGHT(X, 06) EIGHT(X, 07)
#define GATE(n) static uintptr_t gate_##n(WORDS) { return enter(n, (const uintptr_t[]){a, b, c, d, e, f, g, h}); }
#define GATE_ADDRESS(n) (function)gate_##n,
EVERY_OCTAL_INDEX(GATE)
static const function gates[LAYERS] = {EVERY_OCTAL_INDEX(GATE_ADDRESS)};
/* clang-format on */

/* The function's first eight bytes, with a jump to the relay in the first five. */
static uint64_t with_jump(const detour_layer *layer)
{
    uint32_t distance = (uint32_t)((uintptr_t)layer->relay - (uintptr_t)layer->target - PROLOGUE_NEAR_JUMP);
    return word_at((uintptr_t)layer->target) >> 40 << 40 | (uint64_t)distance << 8 | JUMP;
}

static bool is_intact(const detour_layer *layer)
{
    return word_at((uintptr_t)layer->relay) == layer->relay_start &&
           word_at((uintptr_t)gates[layer - layers]) == layer->gate_start;
}

static bool is_in_front(const detour_layer *layer)
{
    return layer->relay && word_at((uintptr_t)layer->target) == with_jump(layer) && is_intact(layer);
}

/* An overlay that comes and goes leaves the same bytes each time, and so uses up no layers. */
static const detour_layer *layer_for(BYTE *target, function replacement)
{
    size_t count = atomic_load(&layer_count);
    for (const detour_layer *old = layers; old < layers + count; old++) {
        if (old->target == target && (is_in_front(old) || (memcmp(old->found, target, sizeof old->found) == 0 &&
                                                           (!old->relay || is_intact(old))))) {
            return old;
        }
    }
    entered_key = entered_key == TLS_OUT_OF_INDEXES ? TlsAlloc() : entered_key;
    if (count == LAYERS || entered_key == TLS_OUT_OF_INDEXES) {
        return NULL;
    }
    detour_layer *layer = &layers[count];
    layer->target = target;
    layer->replacement = replacement;
    memcpy(layer->found, target, sizeof layer->found);
    layer->relay = make_page(target, target, PROLOGUE_NEAR_JUMP, gates[count]);
    layer->relay_start = layer->relay ? word_at((uintptr_t)layer->relay) : 0;
    layer->gate_start = word_at((uintptr_t)gates[count]);
    atomic_store(&layer_count, count + 1);
    return layer;
}

bool detour_function(function target, function replacement, const char *name, problem *why)
{
    static SRWLOCK lock = SRWLOCK_INIT;
    BYTE *code = (BYTE *)(uintptr_t)target;
    /* Pinned, or a library that is unloaded and loaded again would be without our jump. */
    HMODULE pinned;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN,
                       (const wchar_t *)code, &pinned);
    AcquireSRWLockExclusive(&lock);
    const detour_layer *layer = layer_for(code, replacement);
    /* One store, so that another thread runs either the old bytes or the new. */
    bool done =
        layer && layer->relay && (is_in_front(layer) || patch_store(code, with_jump(layer), sizeof(uint64_t)));
    ReleaseSRWLockExclusive(&lock);
    if (done) {
        FlushInstructionCache(GetCurrentProcess(), code, PROLOGUE_NEAR_JUMP);
        return true;
    }
    return layer ? problem_set(why, "%s, which begins with %016llx, cannot be hooked: link the library instead",
                               name, (unsigned long long)_byteswap_uint64(word_at((uintptr_t)code)))
                 : problem_set(why, "another program keeps hooking %s over us: link the library instead", name);
}

bool detour_take_lead(function target, function replacement, const char *name, problem *why)
{
    for (size_t i = 0, count = atomic_load(&layer_count); i < count; i++) {
        if ((uintptr_t)layers[i].target == (uintptr_t)target && is_in_front(&layers[i])) {
            return true;
        }
    }
    detour_function(target, replacement, name, why);
    return false;
}

bool detour_is_within(const detour_call *call, function replacement)
{
    for (size_t i = 0; i < LAYERS && call->outer_layers >> i; i++) {
        if (call->outer_layers >> i & 1 && layers[i].replacement == replacement) {
            return true;
        }
    }
    return false;
}
