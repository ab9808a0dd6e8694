/* Any bytes as a PE image, loaded or on the disk, and as a PDB. */
#include "stacks/windows/coff.h"
#include "stacks/windows/pdb.h"
#include "support/fuzz.h"

typedef struct input {
    const uint8_t *data;
    size_t size;
} input;

static bool read_input(void *user, uint64_t offset, void *out, size_t size)
{
    const input *in = user;
    return offset <= in->size && size <= in->size - offset && memcpy(out, in->data + offset, size);
}

static char last_function[STACKS_FUNCTION_SIZE];

static stack_module read_image(input in, bool is_loaded)
{
    pe_image image;
    stack_module module = {0};
    if (pe_open(&image, (byte_source){read_input, &in}, is_loaded)) {
        pe_identify(&image, &module);
        CHECK(strspn(module.build_id, "0123456789abcdef-") == strlen(module.build_id));
        CHECK(!strpbrk(module.debug_file, "/\\"));
        pe_function function;
        CHECK(!pe_function_at(&image, image.stamp, &function) ||
              (function.begin <= image.stamp && image.stamp < function.end));
        coff_table *table = is_loaded ? NULL : coff_open(&image);
        CHECK(!table || !coff_function_at(table, 0, UINT32_MAX, last_function) || last_function[0]);
        coff_close(table);
    }
    return module;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_image((input){data, size}, false);
    read_image((input){data, size}, true);
    pdb_facts pdb;
    CHECK(!pdb_read((byte_source){read_input, &(input){data, size}}, &pdb) ||
          pdb.section_count <= PE_MOST_SECTIONS);
    return 0;
}

#define PUT(file, offset, ...) \
    memcpy((file) + (offset), (uint32_t[]){__VA_ARGS__}, sizeof(uint32_t[]){__VA_ARGS__})
#define GUID_WORDS 0x00112233, 0x66774455, 0xbbaa9988, 0xffeeddcc
static const char build_id[] = "00112233-4455-6677-8899-aabbccddeeff-2a";

static void seed_image(void (*add)(const void *data, size_t size))
{
    enum {
        HEADERS = 64,
        OPTIONAL_PART = HEADERS + 24,
        DIRECTORIES = OPTIONAL_PART + 112,
        DATA = 400,
        SYMBOLS = 512
    };
    uint8_t file[600] = "MZ";
    PUT(file, 0x3c, HEADERS, 0x4550, 0x18664, 20, SYMBOLS, 1, 240, 0x20b);
    PUT(file, OPTIONAL_PART + 56, sizeof file);
    PUT(file, DIRECTORIES - 4, 16, 0, 0, 0, 0, 0, 0, DATA, 24, 0, 0, 0, 0, DATA + 24, 28);
    PUT(file, OPTIONAL_PART + 240 + 8, sizeof file - DATA, DATA, sizeof file - DATA, DATA);
    PUT(file, DATA, 0, 16, 0, 16, 32, 0, 0, 0, 0, 2, 33, DATA + 52, DATA + 52, 0x53445352, GUID_WORDS, 0x2a);
    memcpy(file + DATA + 76, "C:\\a.pdb", 9);
    for (int is_loaded = 0; is_loaded < 2; is_loaded++) {
        stack_module module = read_image((input){file, sizeof file}, is_loaded);
        CHECK(strcmp(module.build_id, build_id) == 0 && strcmp(module.debug_file, "a.pdb") == 0);
    }
    static const char *const names[][2] = {{"parse.cold", "parse"},
                                           {"_ZL4loadi", "load"},
                                           {"_ZSt9terminatev", "std::terminate"},
                                           {"_ZNK4game5Level4sizeEv", "game::Level::size"},
                                           {"_ZN12_GLOBAL__N_15LevelD2Ev", "Level::~Level"},
                                           {"_ZN4ListIiE2atEi", "_ZN4ListIiE2atEi"},
                                           {"_ZN9cut", "_ZN9cut"}};
    PUT(file, SYMBOLS, 0, 4, 0, 0x200001);
    PUT(file, SYMBOLS + 18, 60);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        text_copy((char *)file + SYMBOLS + 22, 56, names[i][0]);
        read_image((input){file, sizeof file}, false);
        CHECK_THAT(strcmp(last_function, names[i][1]) == 0, "%s", last_function);
        add(file, sizeof file);
    }
}

static void seed_pdb(void (*add)(const void *data, size_t size))
{
    enum { BLOCK = 512 };
    uint8_t file[6 * BLOCK] = "Microsoft C/C++ MSF 7.00\r\n\032DS";
    PUT(file, 32, BLOCK, 0, 6, 36, 0, 1);
    PUT(file, BLOCK, 2);
    PUT(file, 2 * BLOCK, 5, 0, 28, UINT32_MAX, 76, sizeof(pe_section), 3, 4, 5);
    PUT(file, 3 * BLOCK, 20000404, 0, 0x2b, GUID_WORDS);
    PUT(file, 4 * BLOCK, UINT32_MAX, 19990903, 0x2a);
    PUT(file, 4 * BLOCK + 72, 4 << 16);
    pdb_facts pdb;
    char found[STACKS_BUILD_ID_SIZE];
    CHECK(pdb_read((byte_source){read_input, &(input){file, sizeof file}}, &pdb) && pdb.section_count == 1);
    pe_build_id(&pdb.id, found);
    CHECK(strcmp(found, build_id) == 0);
    add(file, sizeof file);
}

void fuzz_seeds(void (*add)(const void *data, size_t size))
{
    seed_image(add);
    seed_pdb(add);
}
