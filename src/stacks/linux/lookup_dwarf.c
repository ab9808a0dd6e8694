/* The part of lookup.h that reads DWARF: inlined functions, files and lines. */
#include "stacks/linux/lookup.h"

#include <string.h>

enum { DEEPEST_NESTING = 128 };

static bool find_unit(const elfutils *dw, Dwarf *dwarf, uint64_t address, Dwarf_Die *unit)
{
    if (dw->dwarf_addrdie(dwarf, address, unit) && dw->dwarf_haspc(unit, address) == 1) {
        return true;
    }
    /* Clang writes no index of addresses. */
    for (Dwarf_CU *cu = NULL; dw->dwarf_get_units(dwarf, cu, &cu, NULL, NULL, unit, NULL) == 0;) {
        if (dw->dwarf_haspc(unit, address) == 1) {
            return true;
        }
    }
    return false;
}

/* ---- The functions around an address ---- */

typedef struct search {
    const elfutils *dw;
    uint64_t address;
    bool everywhere; /* GCC puts a lambda's code under the function that declares it, which has other addresses */
    Dwarf_Die chain[MOST_INLINED]; /* outermost first */
    size_t count;
} search;

static bool search_children(search *s, Dwarf_Die *parent, int depth)
{
    Dwarf_Die die;
    if (depth > DEEPEST_NESTING || s->dw->dwarf_child(parent, &die) != 0) {
        return false;
    }
    do {
        int tag = s->dw->dwarf_tag(&die);
        bool is_function = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
        bool has_code = is_function || tag == DW_TAG_lexical_block;
        if (has_code && s->dw->dwarf_haspc(&die, s->address) == 1) {
            if (is_function && s->count < MOST_INLINED) {
                s->chain[s->count++] = die;
            }
            search_children(s, &die, depth + 1);
            return true;
        }
        bool may_hold = tag == DW_TAG_namespace || tag == DW_TAG_module || s->everywhere ||
                        (tag == DW_TAG_lexical_block && s->count > 0);
        if (may_hold && search_children(s, &die, depth + 1)) {
            return true;
        }
    } while (s->dw->dwarf_siblingof(&die, &die) == 0);
    return false;
}

/* ---- Their names ---- */

static const char *text_attribute(const elfutils *dw, Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    return dw->dwarf_formstring(dw->dwarf_attr_integrate(die, name, &attribute));
}

static Dwarf_Die declaration_of(const elfutils *dw, Dwarf_Die die)
{
    Dwarf_Attribute link;
    for (int hops = 0; hops < 8; hops++) {
        if ((!dw->dwarf_attr(&die, DW_AT_abstract_origin, &link) &&
             !dw->dwarf_attr(&die, DW_AT_specification, &link)) ||
            !dw->dwarf_formref_die(&link, &die)) {
            break;
        }
    }
    return die;
}

/* Moves to the child that is, or holds, the entry at `offset`: the last that does not start after it. */
static bool step_towards(const elfutils *dw, Dwarf_Die *die, Dwarf_Off offset)
{
    Dwarf_Die next;
    if (dw->dwarf_child(die, &next) != 0) {
        return false;
    }
    do {
        *die = next;
    } while (dw->dwarf_siblingof(die, &next) == 0 && dw->dwarf_dieoffset(&next) <= offset);
    return true;
}

static void name_function(const elfutils *dw, Dwarf_Die *function, char out[STACKS_FUNCTION_SIZE]);

/* GCC gives no mangled name to what has no linkage, so its namespaces and classes come from the tree. */
static void write_qualified(const elfutils *dw, Dwarf_Die *function, const char *name,
                            char out[STACKS_FUNCTION_SIZE])
{
    const size_t size = STACKS_FUNCTION_SIZE;
    Dwarf_Die declaration = declaration_of(dw, *function);
    Dwarf_Off offset = dw->dwarf_dieoffset(&declaration);
    Dwarf_Die scope;
    out[0] = '\0';
    bool in_cxx = dw->dwarf_diecu(&declaration, &scope, NULL, NULL) && dw->dwarf_srclang(&scope) != DW_LANG_C11 &&
                  dw->dwarf_srclang(&scope) != DW_LANG_C99;
    while (in_cxx && step_towards(dw, &scope, offset) && dw->dwarf_dieoffset(&scope) < offset) {
        const char *part = text_attribute(dw, &scope, DW_AT_name);
        part = !part && dw->dwarf_tag(&scope) == DW_TAG_namespace ? "(anonymous namespace)" : part;
        if (dw->dwarf_tag(&scope) == DW_TAG_subprogram) {
            name_function(dw, &scope, out);
            part = "";
        }
        if (part) {
            text_format(out + strlen(out), size - strlen(out), "%s::", part);
        }
    }
    text_copy(out + strlen(out), size - strlen(out), name);
}

static void name_function(const elfutils *dw, Dwarf_Die *function, char out[STACKS_FUNCTION_SIZE])
{
    const char *mangled = text_attribute(dw, function, DW_AT_linkage_name);
    mangled = mangled ? mangled : text_attribute(dw, function, DW_AT_MIPS_linkage_name);
    const char *name = text_attribute(dw, function, DW_AT_name);
    if (mangled && (!name || (dw->demangle && text_starts_with(mangled, "_Z")))) {
        lookup_readable_name(dw, mangled, out);
    } else if (name) {
        write_qualified(dw, function, name, out);
    }
}

/* ---- Files and lines ---- */

static void set_source(stack_place *place, const char *path, uint64_t line)
{
    text_copy(place->file, sizeof place->file, path ? stacks_base_name(path) : "");
    place->line = line <= INT32_MAX ? (uint32_t)line : 0;
}

static void set_call_site(const elfutils *dw, Dwarf_Die *unit, Dwarf_Die *inlined, stack_place *caller)
{
    Dwarf_Attribute attribute;
    Dwarf_Word file, line;
    Dwarf_Files *files;
    if (dw->dwarf_formudata(dw->dwarf_attr(inlined, DW_AT_call_file, &attribute), &file) == 0 &&
        dw->dwarf_formudata(dw->dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) == 0 &&
        dw->dwarf_getsrcfiles(unit, &files, NULL) == 0) {
        set_source(caller, dw->dwarf_filesrc(files, (size_t)file, NULL, NULL), line);
    }
}

size_t lookup_places(const elfutils *dw, Dwarf *dwarf, uint64_t address, stack_place out[MOST_INLINED])
{
    Dwarf_Die unit;
    if (!find_unit(dw, dwarf, address, &unit)) {
        return 0;
    }
    /* With -gsplit-dwarf the functions are in another file, which libdw takes only if its id matches. */
    Dwarf_Die split;
    uint8_t kind = 0;
    dw->dwarf_cu_info(unit.cu, NULL, &kind, NULL, &split, NULL, NULL, NULL);
    Dwarf_Die *tree = kind == DW_UT_skeleton && split.addr ? &split : &unit;
    search s = {.dw = dw, .address = address};
    if (!search_children(&s, tree, 0)) {
        s.everywhere = true;
        search_children(&s, tree, 0);
    }
    size_t count = s.count ? s.count : 1;
    memset(out, 0, count * sizeof *out);
    Dwarf_Line *line = dw->dwarf_getsrc_die(&unit, address);
    int number;
    if (line && dw->dwarf_lineno(line, &number) == 0) {
        set_source(&out[0], dw->dwarf_linesrc(line, NULL, NULL), (uint64_t)number);
    }
    for (size_t i = 0; i < s.count; i++) {
        Dwarf_Die *function = &s.chain[s.count - 1 - i];
        name_function(dw, function, out[i].function);
        if (i + 1 < s.count) {
            set_call_site(dw, &unit, function, &out[i + 1]);
        }
    }
    return count;
}
