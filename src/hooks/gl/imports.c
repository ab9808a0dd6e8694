/* Rewrites the imports that the loader has bound past us: those of a plug-in opened with RTLD_DEEPBIND, and all of
 * them when another library was preloaded first. Such a library is an overlay, and must draw after the capture. */
#include "hooks/gl/hooked.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as numbers. */

#if defined(__x86_64__)
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT };
#elif defined(__aarch64__)
enum { CALL_SLOT = R_AARCH64_JUMP_SLOT, ADDRESS_SLOT = R_AARCH64_GLOB_DAT };
#else
enum { CALL_SLOT = -1, ADDRESS_SLOT = -1 }; /* nothing is rewritten */
#endif

#define AS_NAME(result, name, parameters, arguments) #name,
static const char *const names[] = {"dlsym", HOOKED_FUNCTIONS(AS_NAME)};
enum { DLSYM = 0, NAMES = sizeof names / sizeof *names };

typedef struct span {
    uintptr_t start, end;
} span;

typedef struct module {
    uintptr_t base;
    span memory, read_only;
    const Elf64_Dyn *dynamic;
} module;

/* Where the loader could bind a name. */
typedef struct choices {
    bool imported;
    function ahead; /* in a library that comes before us */
    function next;  /* in one that comes after us */
    function local; /* among the plug-in's own libraries */
} choices;

/* Two walks over the modules. The loader's other calls are not safe inside a walk, so they come between. */
typedef struct survey {
    const void *plugin; /* its dynamic section; null for the whole program */
    bool reached, rewriting;
    unsigned long long changes;
    span program, hook;
    choices names[NAMES];
} survey;

static bool holds(span s, uintptr_t address)
{
    return address >= s.start && address < s.end;
}

static module describe(const struct dl_phdr_info *info)
{
    module m = {.base = info->dlpi_addr, .memory.start = UINTPTR_MAX};
    for (const ElfW(Phdr) *p = info->dlpi_phdr; p < info->dlpi_phdr + info->dlpi_phnum; p++) {
        span s = {m.base + p->p_vaddr, m.base + p->p_vaddr + p->p_memsz};
        if (p->p_type == PT_LOAD) {
            m.memory.start = s.start < m.memory.start ? s.start : m.memory.start;
            m.memory.end = s.end > m.memory.end ? s.end : m.memory.end;
        } else if (p->p_type == PT_GNU_RELRO) {
            uintptr_t whole_pages = ~((uintptr_t)getpagesize() - 1);
            m.read_only = (span){s.start & whole_pages, s.end & whole_pages};
        } else if (p->p_type == PT_DYNAMIC) {
            m.dynamic = (const Elf64_Dyn *)s.start;
        }
    }
    return m;
}

static uintptr_t dynamic_value(const module *m, int64_t tag)
{
    const Elf64_Dyn *entry = m->dynamic;
    while (entry->d_tag != DT_NULL && entry->d_tag != tag) {
        entry++;
    }
    return entry->d_tag == tag ? (uintptr_t)entry->d_un.d_val : 0;
}

/* The loader has added the base, unless the section is read-only. */
static const void *dynamic_address(const module *m, int64_t tag)
{
    uintptr_t value = dynamic_value(m, tag);
    return (const void *)(!value || holds(m->memory, value) ? value : m->base + value);
}

static void store(const module *m, _Atomic(function) *slot, function value)
{
    size_t size = (size_t)getpagesize();
    void *page = (void *)((uintptr_t)slot & ~(size - 1));
    if (!holds(m->read_only, (uintptr_t)slot)) {
        *slot = value;
    } else if (mprotect(page, size, PROT_READ | PROT_WRITE) == 0) {
        *slot = value;
        mprotect(page, size, PROT_READ);
    }
}

/* For a slot that is not bound yet. Null where the answer hangs on RTLD_DEEPBIND, which nothing reveals. */
static function predict(const survey *s, const module *m, const choices *c)
{
    if (c->ahead) {
        return c->ahead;
    }
    return c->local == c->next || (!c->next && m->dynamic == s->plugin) ? c->local : NULL;
}

static void rewrite(const survey *s, const module *m, size_t name, _Atomic(function) *slot)
{
    const choices *c = &s->names[name];
    function target = holds(m->memory, (uintptr_t)*slot) ? predict(s, m, c) : *slot;
    /* A program can lend a function the address of its own stub, which leads back to a slot. */
    if (!target || holds(s->hook, (uintptr_t)target) || holds(s->program, (uintptr_t)target)) {
        return;
    }
    if (name != DLSYM) {
        store(m, slot, hook_route_unpinned(names[name], target));
    } else if (target == c->ahead || target == hook_true_dlsym()) {
        store(m, slot, (function)hook_dlsym_in_front);
    }
}

static size_t index_of(const char *name)
{
    size_t index = name[0] == 'g' || name[0] == 'e' || name[0] == 'd' ? 0 : NAMES;
    while (index < NAMES && strcmp(names[index], name) != 0) {
        index++;
    }
    return index;
}

static void visit_table(survey *s, const module *m, const Elf64_Rela *table, size_t first, size_t bytes)
{
    const Elf64_Sym *symbols = dynamic_address(m, DT_SYMTAB);
    const char *strings = dynamic_address(m, DT_STRTAB);
    for (size_t i = first; table && i < bytes / sizeof *table; i++) {
        int type = (int)ELF64_R_TYPE(table[i].r_info);
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(table[i].r_info)];
        bool is_import = (type == CALL_SLOT || type == ADDRESS_SLOT) && symbol->st_shndx == SHN_UNDEF;
        size_t name = is_import ? index_of(strings + symbol->st_name) : NAMES;
        if (name < NAMES && !s->rewriting) {
            s->names[name].imported = true;
        } else if (name < NAMES) {
            rewrite(s, m, name, (_Atomic(function) *)(m->base + (uintptr_t)table[i].r_offset));
        }
    }
}

/* A loader of GL looks thousands of names up in one library. The walk's own lock guards this list. */
static bool was_rewritten(const survey *s, unsigned long long unloads)
{
    enum { REMEMBERED = 32 };
    static struct {
        const void *plugin;
        unsigned long long unloads;
    } done[REMEMBERED];
    static size_t count;
    for (size_t i = 0; s->plugin && i < REMEMBERED; i++) {
        if (done[i].plugin == s->plugin && done[i].unloads == unloads) {
            return true;
        }
    }
    if (s->rewriting) {
        done[count % REMEMBERED].plugin = s->plugin;
        done[count++ % REMEMBERED].unloads = unloads;
    }
    return false;
}

static int visit_module(struct dl_phdr_info *info, size_t size, void *user)
{
    (void)size;
    survey *s = user;
    module m = describe(info);
    if (!s->program.end) {
        /* If the list has changed, another thread may still be relocating its end. The next dlsym tries again. */
        unsigned long long changes = info->dlpi_adds + info->dlpi_subs;
        if ((s->rewriting && changes != s->changes) || was_rewritten(s, info->dlpi_subs)) {
            return 1;
        }
        s->changes = changes;
        s->program = m.memory;
    }
    /* The libraries that came in with a plug-in follow it in the list. */
    s->reached = s->reached || !s->plugin || m.dynamic == s->plugin;
    if (holds(m.memory, (uintptr_t)names)) {
        s->hook = m.memory;
    } else if (s->reached && m.dynamic) {
        visit_table(s, &m, dynamic_address(&m, DT_JMPREL), 0, dynamic_value(&m, DT_PLTRELSZ));
        visit_table(s, &m, dynamic_address(&m, DT_RELA), dynamic_value(&m, DT_RELACOUNT),
                    dynamic_value(&m, DT_RELASZ));
    }
    return 0;
}

static void reroute(void *handle, const void *plugin)
{
    survey s = {.plugin = plugin};
    if (dl_iterate_phdr(visit_module, &s) != 0) {
        return;
    }
    /* A lookup also waits for another thread's dlopen to end, so that every module seen so far is whole. */
    hook_look_up(RTLD_NEXT, "dlsym");
    bool any = false;
    for (size_t i = 0; i < NAMES; i++) {
        choices *c = &s.names[i];
        if (c->imported) {
            uintptr_t first = (uintptr_t)hook_look_up(RTLD_DEFAULT, names[i]);
            c->ahead = holds(s.hook, first) || holds(s.program, first) ? NULL : (function)first;
            c->next = hook_look_up(RTLD_NEXT, names[i]);
            c->local = plugin ? hook_look_up(handle, names[i]) : NULL;
            any = true;
        }
    }
    s.rewriting = true;
    s.reached = false;
    s.program = (span){0};
    dl_iterate_phdr(visit_module, &s);
    if (any && plugin) {
        hook_pin_routes();
    }
    dlerror();
}

/* NOLINTEND(performance-no-int-to-ptr) */

void hook_reroute_plugin(void *handle)
{
    struct link_map *map;
    if (dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map) == 0) {
        reroute(handle, map->l_ld);
    }
}

__attribute__((constructor)) static void reroute_program(void)
{
    reroute(NULL, NULL);
}
