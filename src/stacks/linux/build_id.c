/* Reads the build id of an ELF file from the memory that it is loaded into. libelf is not used here: this runs in
 * the recorder itself, on memory that a dying game may have scribbled on. */
#include "stacks/linux/build_id.h"

#include <elf.h>
#include <string.h>

enum { MOST_SEGMENTS = 64, MOST_NOTE_BYTES = 2048, PAGE_BYTES = 4096 };

void build_id_text(const void *bytes, size_t size, char out[STACKS_BUILD_ID_SIZE])
{
    out[0] = '\0';
    for (size_t i = 0; size <= STACKS_BUILD_ID_SIZE / 2 && i < size; i++) {
        text_format(out + 2 * i, 3, "%02x", ((const uint8_t *)bytes)[i]);
    }
}

/* Gives their number. 32-bit ones are widened. */
static size_t read_segments(image_reader read, void *user, Elf64_Phdr out[MOST_SEGMENTS])
{
    union {
        Elf32_Ehdr narrow;
        Elf64_Ehdr wide;
    } header;
    if (!read(user, 0, &header, sizeof header) || memcmp(header.wide.e_ident, ELFMAG, SELFMAG) != 0) {
        return 0;
    }
    if (header.wide.e_ident[EI_CLASS] == ELFCLASS64) {
        size_t count = header.wide.e_phnum;
        return count <= MOST_SEGMENTS && read(user, header.wide.e_phoff, out, count * sizeof *out) ? count : 0;
    }
    Elf32_Phdr narrow[MOST_SEGMENTS];
    size_t count = header.narrow.e_phnum;
    if (count > MOST_SEGMENTS || !read(user, header.narrow.e_phoff, narrow, count * sizeof *narrow)) {
        return 0;
    }
    for (size_t i = 0; i < count; i++) {
        out[i] = (Elf64_Phdr){.p_type = narrow[i].p_type,
                              .p_vaddr = narrow[i].p_vaddr,
                              .p_filesz = narrow[i].p_filesz,
                              .p_align = narrow[i].p_align};
    }
    return count;
}

static uint64_t aligned(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static void find_in_notes(const uint8_t *notes, size_t size, uint64_t alignment, char out[STACKS_BUILD_ID_SIZE])
{
    Elf64_Nhdr note;
    for (uint64_t at = 0; at + sizeof note <= size;) {
        memcpy(&note, notes + at, sizeof note);
        uint64_t content = aligned(at + sizeof note + note.n_namesz, alignment);
        if (content + note.n_descsz <= size && note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof "GNU" &&
            memcmp(notes + at + sizeof note, "GNU", sizeof "GNU") == 0) {
            build_id_text(notes + content, note.n_descsz, out);
            return;
        }
        at = aligned(content + note.n_descsz, alignment);
    }
}

void build_id_of_image(image_reader read, void *user, char out[STACKS_BUILD_ID_SIZE])
{
    Elf64_Phdr segments[MOST_SEGMENTS];
    size_t count = read_segments(read, user, segments);
    uint64_t base = 0;
    for (size_t i = count; i-- > 0;) {
        base = segments[i].p_type == PT_LOAD ? segments[i].p_vaddr & ~(uint64_t)(PAGE_BYTES - 1) : base;
    }
    out[0] = '\0';
    for (size_t i = 0; i < count && !out[0]; i++) {
        uint8_t notes[MOST_NOTE_BYTES];
        size_t size = segments[i].p_filesz < sizeof notes ? (size_t)segments[i].p_filesz : sizeof notes;
        if (segments[i].p_type == PT_NOTE && read(user, segments[i].p_vaddr - base, notes, size)) {
            find_in_notes(notes, size, segments[i].p_align == 8 ? 8 : 4, out);
        }
    }
}
