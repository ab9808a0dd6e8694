/* A PDB is a set of numbered streams, each scattered over blocks of the file. A directory, itself scattered, gives
 * every stream's size and then every stream's blocks. */
#include "stacks/windows/pdb.h"

#include "os/files.h"

#include <string.h>

enum { INFO_STREAM = 1, DBI_STREAM = 3, MOST_STREAMS = 65535 };

typedef struct pdb_file {
    byte_source source;
    uint32_t block_size, directory_blocks_at;
} pdb_file;

typedef struct pdb_stream {
    uint32_t size;
    uint64_t blocks_at; /* in the directory, in words */
} pdb_stream;

static bool read_at(const pdb_file *f, uint32_t block, uint64_t offset, void *out, size_t size)
{
    return f->source.read(f->source.user, (uint64_t)block * f->block_size + offset, out, size);
}

/* At most a block's worth, and not across the end of one. */
static bool read_directory(const pdb_file *f, uint64_t word, uint32_t *out, size_t count)
{
    uint32_t block;
    return read_at(f, f->directory_blocks_at, word * 4 / f->block_size * 4, &block, sizeof block) &&
           read_at(f, block, word * 4 % f->block_size, out, count * 4);
}

static bool find_stream(const pdb_file *f, uint32_t number, pdb_stream *out)
{
    uint32_t words[128]; /* the smallest block */
    if (!read_directory(f, 0, words, COUNT_OF(words)) || number >= words[0] || words[0] > MOST_STREAMS) {
        return false;
    }
    *out = (pdb_stream){.blocks_at = 1 + words[0]};
    for (uint32_t word = 1; word <= number + 1; word++) {
        if (word % COUNT_OF(words) == 0 && !read_directory(f, word, words, COUNT_OF(words))) {
            return false;
        }
        out->blocks_at += ((uint64_t)out->size + f->block_size - 1) / f->block_size;
        out->size = words[word % COUNT_OF(words)] == UINT32_MAX ? 0 : words[word % COUNT_OF(words)];
    }
    return true;
}

static bool read_stream(const pdb_file *f, const pdb_stream *stream, uint64_t offset, void *out, size_t size)
{
    if (offset + size > stream->size) {
        return false;
    }
    for (size_t done = 0, part; done < size; done += part, offset += part) {
        uint32_t block;
        part = f->block_size - (size_t)(offset % f->block_size);
        part = part < size - done ? part : size - done;
        if (!read_directory(f, stream->blocks_at + offset / f->block_size, &block, 1) ||
            !read_at(f, block, offset % f->block_size, (char *)out + done, part)) {
            return false;
        }
    }
    return true;
}

/* The DBI stream has the age that the image names. The one in the info stream also counts later edits. */
static void read_dbi(const pdb_file *f, pdb_facts *out)
{
    enum { SECTION_HEADERS = 5 };
    struct {
        uint32_t signature, version, age, streams[3];
        uint32_t part_sizes[5], type_server, extras_size, edits_size, unused[2];
    } h;
    pdb_stream stream;
    if (!find_stream(f, DBI_STREAM, &stream) || !read_stream(f, &stream, 0, &h, sizeof h)) {
        return;
    }
    out->id.age = h.age ? h.age : out->id.age;
    uint64_t extras_at = sizeof h + (uint64_t)h.edits_size;
    for (size_t i = 0; i < COUNT_OF(h.part_sizes); i++) {
        extras_at += h.part_sizes[i];
    }
    uint16_t number;
    if (read_stream(f, &stream, extras_at + SECTION_HEADERS * sizeof number, &number, sizeof number) &&
        find_stream(f, number, &stream) && stream.size <= sizeof out->sections &&
        read_stream(f, &stream, 0, out->sections, stream.size)) {
        out->section_count = stream.size / sizeof(pe_section);
    }
}

bool pdb_read(byte_source source, pdb_facts *out)
{
    static const char magic[32] = "Microsoft C/C++ MSF 7.00\r\n\032DS";
    struct {
        char magic[32];
        uint32_t block_size, unused[4], directory_blocks_at;
    } header;
    struct {
        uint32_t version, stamp, age;
        uint8_t guid[16];
    } info;
    if (!source.read(source.user, 0, &header, sizeof header) || memcmp(header.magic, magic, sizeof magic) != 0 ||
        header.block_size == 0 || header.block_size % 512 != 0 || header.block_size > 1 << 20) {
        return false;
    }
    pdb_file f = {source, header.block_size, header.directory_blocks_at};
    pdb_stream stream;
    if (!find_stream(&f, INFO_STREAM, &stream) || !read_stream(&f, &stream, 0, &info, sizeof info)) {
        return false;
    }
    *out = (pdb_facts){.id.age = info.age};
    memcpy(out->id.guid, info.guid, sizeof info.guid);
    read_dbi(&f, out);
    return true;
}

bool pdb_read_path(const char *path, pdb_facts *out)
{
    os_file *file = os_file_open(path, OS_OPEN_READ);
    bool read = file && pdb_read((byte_source){byte_source_read_file, file}, out);
    os_file_close(file);
    return read;
}
