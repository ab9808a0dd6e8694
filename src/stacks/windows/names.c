/* In the worker: has DbgHelp name the frames of one module. We choose the debug file, by its build id. */
#include "stacks/own_code.h"
#include "stacks/windows/coff.h"
#include "stacks/windows/job.h"
#include "stacks/windows/pdb.h"

#include <string.h>
#include <wchar.h>

typedef struct naming {
    const dbghelp *d;
    job *job;
    uint64_t base;
    const pe_image *image; /* or null */
    coff_table *table;     /* or null */
} naming;

typedef struct named_symbol {
    SYMBOL_INFOW info;
    wchar_t rest_of_name[STACKS_FUNCTION_SIZE];
} named_symbol;

/* ---- The file ---- */

static bool is_pdb_of(const char *path, const job_module *module)
{
    pdb_facts facts;
    char build_id[STACKS_BUILD_ID_SIZE];
    if (!pdb_read_path(path, &facts)) {
        return false;
    }
    pe_build_id(&facts.id, build_id);
    return strcmp(build_id, module->known.build_id) == 0;
}

static bool is_on_this_machine(const char *path)
{
    return path[0] && path[1] == ':' && GetDriveTypeA((char[]){path[0], ':', '\\', 0}) != DRIVE_REMOTE;
}

/* Beside the image, or where the linker wrote it. */
static bool find_pdb(const pe_image *image, const job_module *module, char out[OS_PATH_SIZE])
{
    pe_id id;
    char written[PE_PDB_PATH_SIZE];
    char folder[OS_PATH_SIZE];
    if (!pe_codeview(image, &id, written) || !written[0]) {
        return false;
    }
    text_copy(folder, sizeof folder, module->image);
    path_to_parent(folder);
    return (path_join(out, OS_PATH_SIZE, folder, stacks_base_name(written)) && is_pdb_of(out, module)) ||
           (is_on_this_machine(written) && text_copy(out, OS_PATH_SIZE, written) && is_pdb_of(out, module));
}

static bool load(const naming *n, const job_module *module, const char *path, bool is_pdb)
{
    win_path native;
    DWORD size = (DWORD)module->known.size;
    if (win_path_from(path, &native) &&
        n->d->SymLoadModuleExW(n->job, NULL, native.text, NULL, n->base, size, NULL, 0)) {
        return true;
    }
    HANDLE stand_in = is_pdb ? stand_in_image(path, size, &native) : NULL;
    return stand_in && n->d->SymLoadModuleExW(n->job, stand_in, native.text, NULL, n->base, size, NULL, 0);
}

/* ---- One address ---- */

static named_symbol *emptied(named_symbol *symbol)
{
    *symbol = (named_symbol){.info = {.SizeOfStruct = sizeof(SYMBOL_INFOW), .MaxNameLen = STACKS_FUNCTION_SIZE}};
    return symbol;
}

static void copy_wide(char *out, size_t size, const wchar_t *text, bool is_path)
{
    char narrow[3 * OS_PATH_SIZE];
    bool fits = text && win_narrow(text, narrow, sizeof narrow);
    text_copy_printable(out, size, !fits ? "" : is_path ? stacks_base_name(narrow) : narrow);
}

static void fill(stack_place *place, const named_symbol *symbol, const IMAGEHLP_LINEW64 *line)
{
    enum { HIDDEN_LINE = 0xf00f00 }; /* and above: Microsoft's marks for code that has none */
    *place = (stack_place){.line = line && line->LineNumber < HIDDEN_LINE ? line->LineNumber : 0};
    copy_wide(place->function, sizeof place->function, symbol->info.Name, false);
    copy_wide(place->file, sizeof place->file, line && place->line ? line->FileName : NULL, true);
}

/* DbgHelp makes names up for the entry point and for exports that have only a number. */
static bool is_made_up(const wchar_t *name)
{
    return wcscmp(name, L"EntryPoint") == 0 || wcsncmp(name, L"Ordinal", 7) == 0 || iswdigit(name[0]);
}

/* For code that has no debug information. DbgHelp would give the nearest export, however far away, so the unwind
 * table must say where the function begins. */
static bool find_bare_name(const naming *n, uint64_t address, stack_place *out)
{
    enum { LONGEST_LEAF = 256 };
    uint32_t offset = (uint32_t)(address - n->base);
    pe_function function;
    bool is_listed = n->image && pe_function_at(n->image, offset, &function);
    uint32_t begin = is_listed ? function.begin : 0;
    *out = (stack_place){0};
    if (n->table && coff_function_at(n->table, begin, offset, out->function)) {
        return true;
    }
    named_symbol symbol;
    DWORD64 past;
    bool found =
        n->d->SymFromAddrW(n->job, is_listed ? n->base + begin : address, &past, &emptied(&symbol)->info) &&
        (is_listed ? past == 0 : past < LONGEST_LEAF || !(symbol.info.Flags & SYMFLAG_EXPORT)) &&
        !is_made_up(symbol.info.Name);
    if (found) {
        fill(out, &symbol, NULL);
    }
    return found;
}

static uint32_t look_up(const naming *n, uint64_t address, job_place out[JOB_MOST_INLINED + 1])
{
    enum { TAG_FUNCTION = 5 };
    const dbghelp *d = n->d;
    named_symbol outermost;
    DWORD64 past;
    if (!d->SymFromAddrW(n->job, address, &past, &emptied(&outermost)->info) ||
        outermost.info.Tag != TAG_FUNCTION || outermost.info.Flags & SYMFLAG_EXPORT) {
        return find_bare_name(n, address, &out->place);
    }
    IMAGEHLP_LINEW64 line = {.SizeOfStruct = sizeof line};
    DWORD context;
    DWORD unused;
    DWORD depth = d->SymAddrIncludeInlineTrace(n->job, address);
    depth = depth && d->SymQueryInlineTrace(n->job, address, 0, address, address, &context, &unused) ? depth : 0;
    uint32_t count = 0;
    for (DWORD i = 0; i < depth && i < JOB_MOST_INLINED; i++) {
        named_symbol inlined;
        if (d->SymFromInlineContextW(n->job, address, context + i, &past, &emptied(&inlined)->info)) {
            bool has_line = d->SymGetLineFromInlineContextW(n->job, address, context + i, 0, &unused, &line);
            fill(&out[count++].place, &inlined, has_line ? &line : NULL);
        }
    }
    fill(&out[count++].place, &outermost,
         d->SymGetLineFromAddrW64(n->job, address, &unused, &line) ? &line : NULL);
    return count;
}

static void name_address(const naming *n, uint32_t first_place, uint64_t address)
{
    job *j = n->job;
    for (uint32_t i = first_place; i < j->place_count; i++) {
        if (j->places[i].address == address) {
            return;
        }
    }
    job_place *places = &j->places[j->place_count];
    uint32_t count = j->place_count + JOB_MOST_INLINED < JOB_MOST_PLACES ? look_up(n, address, places) : 0;
    for (uint32_t i = 0; i < count; i++) {
        places[i].address = address;
        places[i].count = count;
    }
    j->place_count += count;
}

/* ---- The module ---- */

static bool has_read_pdb(const naming *n)
{
    IMAGEHLP_MODULEW64 facts = {.SizeOfStruct = sizeof facts};
    return n->d->SymGetModuleInfoW64(n->job, n->base, &facts) && facts.SymType != SymNone &&
           facts.SymType != SymExport;
}

/* False if there is nothing to read names from. */
static bool choose_file(naming *n, job_module *module, char path[OS_PATH_SIZE], bool *is_pdb)
{
    if (module->debug_file[0]) {
        n->image = job_open_image(module->debug_file);
        *is_pdb = !n->image;
        return text_copy(path, OS_PATH_SIZE, module->debug_file);
    }
    n->image = job_image_of(n->job, module);
    *is_pdb = n->image && find_pdb(n->image, module, path);
    return *is_pdb || (n->image && text_copy(path, OS_PATH_SIZE, module->image));
}

bool name_module(const dbghelp *d, job *j, job_module *module)
{
    naming n = {.d = d, .job = j, .base = module->known.base};
    char path[OS_PATH_SIZE];
    bool is_pdb;
    if (!choose_file(&n, module, path, &is_pdb)) {
        return true;
    }
    n.table = n.image ? coff_open(n.image) : NULL;
    /* While a report waits, symbols do for what is not the game's: Wine's own DWARF takes longer than all the
     * rest. */
    bool hurries = n.table && module->image[0] && !is_own_code(module->known.name, "");
    bool loaded = hurries || load(&n, module, path, is_pdb);
    uint32_t first_place = j->place_count;
    for (const job_thread *thread = j->threads; loaded && thread < j->threads + j->thread_count; thread++) {
        for (size_t i = 0; i < thread->frame_count; i++) {
            if (thread->frames[i] - n.base < module->known.size) {
                name_address(&n, first_place, thread->frames[i]);
            }
        }
    }
    coff_close(n.table);
    return loaded && (hurries || !is_pdb || has_read_pdb(&n));
}
