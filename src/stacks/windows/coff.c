/* A COFF symbol table is a row of records, followed by the names that are too long for them. */
#include "stacks/windows/coff.h"

#include <stdlib.h>
#include <string.h>

enum { RECORD_BYTES = 18, SHORT_NAME_BYTES = 8 };

typedef struct coff_function {
    uint32_t address;
    char name[SHORT_NAME_BYTES]; /* or four zeros and its offset among the long names */
} coff_function;

struct coff_table {
    byte_source source;
    uint64_t names_at;
    size_t count;
    coff_function functions[];
};

/* Returns how many records it takes up. */
static uint32_t add_record(coff_table *table, const pe_image *image, const uint8_t *record)
{
    enum { TYPE_FUNCTION = 0x20 };
    struct {
        uint32_t offset;
        uint16_t section, type;
    } r;
    memcpy(&r, record + SHORT_NAME_BYTES, sizeof r);
    if (r.type == TYPE_FUNCTION && r.section >= 1 && r.section <= image->section_count) {
        coff_function *function = &table->functions[table->count++];
        function->address = image->sections[r.section - 1].address + r.offset;
        memcpy(function->name, record, SHORT_NAME_BYTES);
    }
    return 1 + record[RECORD_BYTES - 1];
}

coff_table *coff_open(const pe_image *image)
{
    uint32_t all = image->symbol_count;
    coff_table *table =
        all && all <= COFF_MOST_SYMBOLS ? malloc(sizeof *table + all * sizeof(coff_function)) : NULL;
    if (!table) {
        return NULL;
    }
    *table = (coff_table){image->source, image->symbols_at + (uint64_t)all * RECORD_BYTES, 0};
    uint8_t records[512][RECORD_BYTES];
    for (uint32_t first = 0, i = 0; first < all; first += i) {
        uint32_t count = all - first < COUNT_OF(records) ? all - first : COUNT_OF(records);
        uint64_t at = image->symbols_at + (uint64_t)first * RECORD_BYTES;
        if (!image->source.read(image->source.user, at, records, count * sizeof *records)) {
            break;
        }
        for (i = 0; i < count;) {
            i += add_record(table, image, records[i]);
        }
    }
    if (table->count == 0) {
        free(table);
        return NULL;
    }
    return table;
}

void coff_close(coff_table *table)
{
    free(table);
}

static void read_name(const coff_table *table, const coff_function *function, char out[STACKS_FUNCTION_SIZE])
{
    uint32_t words[2];
    uint32_t names_size;
    memcpy(words, function->name, sizeof words);
    memset(out, 0, STACKS_FUNCTION_SIZE);
    if (words[0]) {
        memcpy(out, function->name, SHORT_NAME_BYTES);
    } else if (table->source.read(table->source.user, table->names_at, &names_size, sizeof names_size) &&
               words[1] < names_size) {
        uint32_t size =
            names_size - words[1] < STACKS_FUNCTION_SIZE ? names_size - words[1] : STACKS_FUNCTION_SIZE - 1;
        if (!table->source.read(table->source.user, table->names_at + words[1], out, size)) {
            out[0] = '\0';
        }
    }
}

/* "_ZN4game5Level4loadEi" gives "game::Level::load". False for a template, an operator and the like. */
static bool unmangle(const char *name, char out[STACKS_FUNCTION_SIZE])
{
    if (!text_starts_with(name, "_Z")) {
        return false;
    }
    bool is_nested = name[2] == 'N';
    const char *c = name + 2 + is_nested;
    c += is_nested && *c == 'K';
    text_copy(out, STACKS_FUNCTION_SIZE, text_starts_with(c, "St") ? "std" : "");
    c += out[0] ? 2 : 0;
    const char *part = NULL;
    unsigned long length = 0;
    do {
        c += *c == 'L'; /* it is static */
        bool is_structor = part && (*c == 'C' || *c == 'D') && c[1] >= '0' && c[1] <= '5';
        const char *sign = is_structor && *c == 'D' ? "~" : "";
        if (is_structor) {
            c += 2;
        } else {
            char *end;
            length = *c >= '1' && *c <= '9' ? strtoul(c, &end, 10) : 0;
            if (length == 0 || length > strlen(end)) {
                return false;
            }
            part = end;
            c = end + length;
        }
        size_t used = strlen(out);
        if (!text_starts_with(part, "_GLOBAL__N")) {
            text_format(out + used, STACKS_FUNCTION_SIZE - used, "%s%s%.*s", used ? "::" : "", sign, (int)length,
                        part);
        }
    } while (is_nested && *c != 'E');
    return out[0] != '\0';
}

bool coff_function_at(const coff_table *table, uint32_t earliest, uint32_t address, char out[STACKS_FUNCTION_SIZE])
{
    const coff_function *best = NULL;
    for (const coff_function *f = table->functions; f < table->functions + table->count; f++) {
        best = f->address >= earliest && f->address <= address && (!best || f->address > best->address) ? f : best;
    }
    if (!best) {
        return false;
    }
    char name[STACKS_FUNCTION_SIZE];
    read_name(table, best, name);
    /* GCC's ".cold" and ".part.0" are pieces of the same function. */
    name[strcspn(name, ".")] = '\0';
    if (!unmangle(name, out)) {
        text_copy(out, STACKS_FUNCTION_SIZE, name);
    }
    return out[0] != '\0';
}
