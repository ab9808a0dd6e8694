/* The part of lookup.h that reads ELF's own tables. */
#include "stacks/linux/lookup.h"

#include <stdlib.h>
#include <string.h>

uint64_t lookup_base(const elfutils *dw, Elf *elf)
{
    enum { PAGE_BYTES = 4096 };
    size_t count = 0;
    dw->elf_getphdrnum(elf, &count);
    for (size_t i = 0; i < count; i++) {
        GElf_Phdr segment;
        if (dw->gelf_getphdr(elf, (int)i, &segment) && segment.p_type == PT_LOAD) {
            return segment.p_vaddr & ~(uint64_t)(PAGE_BYTES - 1);
        }
    }
    return 0;
}

bool lookup_has_dwarf(const elfutils *dw, Elf *elf)
{
    size_t names = 0;
    dw->elf_getshdrstrndx(elf, &names);
    for (Elf_Scn *section = NULL; (section = dw->elf_nextscn(elf, section)) != NULL;) {
        GElf_Shdr header;
        const char *name = dw->gelf_getshdr(section, &header) ? dw->elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && text_ends_with(name, "debug_info") && header.sh_type != SHT_NOBITS) {
            return true;
        }
    }
    return false;
}

static size_t first_at_or_above(const uint64_t *addresses, size_t count, uint64_t address)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (addresses[middle] < address) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

/* Of a function's aliases, such as "raise", "gsignal" and "__GI_raise", the one that people call. */
static bool is_plainer(const char *name, const char *than)
{
    if (!than) {
        return true;
    }
    size_t underscores = strspn(name, "_");
    return underscores == strspn(than, "_") ? strlen(name) < strlen(than) : underscores < strspn(than, "_");
}

/* One pass over the table serves every address: a large game has a million symbols. */
void lookup_symbols(const elfutils *dw, Elf *elf, const uint64_t *addresses, size_t count, const char **symbols)
{
    for (Elf_Scn *section = NULL; (section = dw->elf_nextscn(elf, section)) != NULL;) {
        GElf_Shdr header;
        if (!dw->gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM)) {
            continue;
        }
        Elf_Data *table = dw->elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int index = 0; table && dw->gelf_getsym(table, index, &symbol); index++) {
            if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF) {
                continue;
            }
            uint64_t size = symbol.st_size ? symbol.st_size : 1;
            for (size_t i = first_at_or_above(addresses, count, symbol.st_value);
                 i < count && addresses[i] - symbol.st_value < size; i++) {
                const char *name = dw->elf_strptr(elf, header.sh_link, symbol.st_name);
                symbols[i] = name && name[0] && is_plainer(name, symbols[i]) ? name : symbols[i];
            }
        }
    }
}

/* Rust's older scheme ends each name with a hash, which changes from build to build. */
static void drop_rust_hash(char *name)
{
    enum { HASH_LENGTH = sizeof "::h0123456789abcdef" - 1 };
    char *hash = strlen(name) > HASH_LENGTH ? name + strlen(name) - HASH_LENGTH : NULL;
    if (hash && text_starts_with(hash, "::h") && !hash[3 + strspn(hash + 3, "0123456789abcdef")]) {
        *hash = '\0';
    }
}

void lookup_readable_name(const elfutils *dw, const char *symbol, char out[STACKS_FUNCTION_SIZE])
{
    static const char *const compilers_suffixes[] = {
        "@", ".cold", ".part.", ".isra.", ".constprop.", ".llvm.", ".lto_priv.", ".__uniq.", ".localalias"};
    char bare[8192];
    text_copy(bare, sizeof bare, symbol);
    for (size_t i = 0; i < COUNT_OF(compilers_suffixes); i++) {
        char *suffix = strstr(bare, compilers_suffixes[i]);
        if (suffix) {
            *suffix = '\0';
        }
    }
    int status;
    char *demangled =
        dw->demangle && text_starts_with(bare, "_Z") ? dw->demangle(bare, NULL, NULL, &status) : NULL;
    if (demangled) {
        drop_rust_hash(demangled);
    }
    text_copy(out, STACKS_FUNCTION_SIZE, demangled ? demangled : bare);
    free(demangled);
}
