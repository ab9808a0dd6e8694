/* The headers, the CodeView record and the function table of a PE image. Every machine that we know is
 * little-endian, as the format is. */
#include "stacks/windows/pe.h"

#include "os/files.h"

#include <inttypes.h>
#include <string.h>

bool byte_source_read_file(void *file, uint64_t offset, void *out, size_t size)
{
    return os_file_read(file, offset, out, size);
}

bool pe_open(pe_image *image, byte_source source, bool is_loaded)
{
    enum { HEADERS_AT = 0x3c, MAGIC_64 = 0x20b, MAGIC_32 = 0x10b, EXCEPTIONS = 3, DEBUG = 6 };
    struct {
        char signature[4];
        uint16_t machine, section_count;
        uint32_t stamp, symbols_at, symbol_count;
        uint16_t optional_size, flags;
        uint16_t magic, linker;
        uint32_t before_size[13], size, headers_size, checksum;
        uint32_t rest[43]; /* the directories, after their count, lie further in for a 64-bit image */
    } h;
    uint32_t at;
    *image = (pe_image){.source = source, .is_loaded = is_loaded};
    if (!source.read(source.user, HEADERS_AT, &at, sizeof at) || !source.read(source.user, at, &h, sizeof h) ||
        memcmp(h.signature, "PE\0", 4) != 0 || (h.magic != MAGIC_64 && h.magic != MAGIC_32)) {
        return false;
    }
    const uint32_t *count = &h.rest[h.magic == MAGIC_64 ? 10 : 6];
    if (*count > DEBUG) {
        memcpy(&image->functions, count + 1 + 2 * EXCEPTIONS, sizeof(pe_range));
        memcpy(&image->debug, count + 1 + 2 * DEBUG, sizeof(pe_range));
    }
    image->stamp = h.stamp;
    image->symbols_at = h.symbols_at;
    image->symbol_count = h.symbol_count;
    image->size = h.size;
    image->checksum = h.checksum;
    image->section_count = h.section_count < PE_MOST_SECTIONS ? h.section_count : PE_MOST_SECTIONS;
    uint64_t sections_at = (uint64_t)at + 24 + h.optional_size;
    return is_loaded ||
           source.read(source.user, sections_at, image->sections, image->section_count * sizeof(pe_section));
}

bool pe_read(const pe_image *image, uint32_t address, void *out, size_t size)
{
    const byte_source *source = &image->source;
    if (image->is_loaded) {
        return (uint64_t)address + size <= image->size && source->read(source->user, address, out, size);
    }
    for (const pe_section *s = image->sections; s < image->sections + image->section_count; s++) {
        uint64_t offset = (uint64_t)address - s->address;
        if (address >= s->address && offset + size <= s->file_size) {
            return source->read(source->user, s->file_offset + offset, out, size);
        }
    }
    return false;
}

bool pe_codeview(const pe_image *image, pe_id *id, char pdb_path[PE_PDB_PATH_SIZE])
{
    enum { MOST_ENTRIES = 32, CODEVIEW = 2, BEFORE_PATH = 24 };
    struct {
        uint32_t unused[3], type, size, address, file_offset;
    } entry;
    for (uint32_t i = 0; i < image->debug.size / sizeof entry && i < MOST_ENTRIES; i++) {
        char record[BEFORE_PATH + PE_PDB_PATH_SIZE] = {0};
        if (pe_read(image, image->debug.address + i * (uint32_t)sizeof entry, &entry, sizeof entry) &&
            entry.type == CODEVIEW && entry.size >= BEFORE_PATH &&
            pe_read(image, entry.address, record, entry.size < sizeof record ? entry.size : sizeof record - 1) &&
            memcmp(record, "RSDS", 4) == 0) {
            memcpy(id, record + 4, sizeof *id);
            memcpy(pdb_path, record + BEFORE_PATH, PE_PDB_PATH_SIZE);
            return true;
        }
    }
    return false;
}

bool pe_function_at(const pe_image *image, uint32_t address, pe_function *out)
{
    for (uint32_t low = 0, high = image->functions.size / sizeof *out; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (!pe_read(image, image->functions.address + middle * (uint32_t)sizeof *out, out, sizeof *out)) {
            return false;
        }
        if (address < out->begin) {
            high = middle;
        } else if (address >= out->end) {
            low = middle + 1;
        } else {
            return true;
        }
    }
    return false;
}

void pe_build_id(const pe_id *id, char out[STACKS_BUILD_ID_SIZE])
{
    const uint8_t *g = id->guid;
    text_format(out, STACKS_BUILD_ID_SIZE,
                "%02x%02x%02x%02x-%02x%02x-%02x%02x-%02x%02x-%02x%02x%02x%02x%02x%02x-%" PRIx32, g[3], g[2], g[1],
                g[0], g[5], g[4], g[7], g[6], g[8], g[9], g[10], g[11], g[12], g[13], g[14], g[15], id->age);
}

void pe_identify(const pe_image *image, stack_module *module)
{
    pe_id id;
    char path[PE_PDB_PATH_SIZE];
    if (pe_codeview(image, &id, path)) {
        pe_build_id(&id, module->build_id);
        text_copy_printable(module->debug_file, sizeof module->debug_file, stacks_base_name(path));
    }
}
