/* Any bytes as the two things that a dying game hands us to parse: the text of its maps, and an ELF image. */
#include "stacks/linux/build_id.h"
#include "stacks/linux/maps.h"
#include "support/fuzz.h"

#include <elf.h>

typedef struct input {
    const uint8_t *data;
    size_t size;
} input;

static bool read_input(void *user, uint64_t offset, void *out, size_t size)
{
    const input *in = user;
    return offset <= in->size && size <= in->size - offset && memcpy(out, in->data + offset, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    address_space space;
    CHECK(address_space_parse(&space, (const char *)data, size));
    for (size_t i = 0; i < space.region_count; i++) {
        CHECK(address_space_from(&space, space.regions[i].end - 1) == &space.regions[i]);
    }
    for (size_t i = 0; i < space.file_count; i++) {
        const mapped_file *file = &space.files[i];
        CHECK(file->size > 0 && file->path[0] && (i == 0 || file->base >= file[-1].base + file[-1].size));
    }
    address_space_free(&space);

    char id[STACKS_BUILD_ID_SIZE];
    build_id_of_image(read_input, &(input){data, size}, id);
    CHECK(strspn(id, "0123456789abcdef") == strlen(id) && strlen(id) % 2 == 0);
    return 0;
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    static const char maps[] = "1000-2000 r--p 00000000 fe:00 12   /a game (deleted)\n"
                               "2000-3000 r-xp 00001000 fe:00 12   /a game (deleted)\n"
                               "3000-4000 rw-p 00000000 00:00 0 \n7000-8000 r-xp 00000000 00:00 0   [vdso]\n";
    static const struct elf_image {
        Elf64_Ehdr header;
        Elf64_Phdr segments[2];
        Elf64_Nhdr note;
        char name[4], id[4];
    } image = {
        {.e_ident = "\177ELF\2", .e_phoff = sizeof(Elf64_Ehdr), .e_phnum = 2},
        {{.p_type = PT_LOAD}, {.p_type = PT_NOTE, .p_vaddr = offsetof(struct elf_image, note), .p_filesz = 20}},
        {4, 4, NT_GNU_BUILD_ID},
        "GNU",
        "\1\2\3"};
    char id[STACKS_BUILD_ID_SIZE];
    build_id_of_image(read_input, &(input){(const uint8_t *)&image, sizeof image}, id);
    CHECK(strcmp(id, "01020300") == 0);
    add(maps, strlen(maps));
    add(&image, sizeof image);
}
