/* Reads the little of a PE image that stacks need. It calls nothing of Windows, so it is fuzzed everywhere. */
#ifndef CRASHCAM_STACKS_WINDOWS_PE_H
#define CRASHCAM_STACKS_WINDOWS_PE_H

#include "stacks/stacks.h"

enum { PE_MOST_SECTIONS = 96, PE_PDB_PATH_SIZE = 1024 };

/* `read` gives all of `size`, or false. */
typedef struct byte_source {
    bool (*read)(void *user, uint64_t offset, void *out, size_t size);
    void *user;
} byte_source;

/* For an os_file. */
bool byte_source_read_file(void *file, uint64_t offset, void *out, size_t size);

/* These three are laid out as in the file. */
typedef struct pe_section {
    char name[8];
    uint32_t size, address, file_size, file_offset, unused[3], flags;
} pe_section;

typedef struct pe_range {
    uint32_t address, size;
} pe_range;

typedef struct pe_function {
    uint32_t begin, end, unwind;
} pe_function;

/* What ties an image to its debug file. */
typedef struct pe_id {
    uint8_t guid[16];
    uint32_t age;
} pe_id;

typedef struct pe_image {
    byte_source source;
    bool is_loaded; /* the source is a process's memory, and not a file */
    uint32_t stamp, size, checksum;
    uint32_t symbols_at, symbol_count; /* in the file */
    pe_range functions, debug;
    uint32_t section_count;
    pe_section sections[PE_MOST_SECTIONS];
} pe_image;

bool pe_open(pe_image *image, byte_source source, bool is_loaded);
/* Addresses count from the image's base. */
bool pe_read(const pe_image *image, uint32_t address, void *out, size_t size);
/* False if it has no CodeView record. The path is where the linker wrote the PDB, and may be empty. */
bool pe_codeview(const pe_image *image, pe_id *id, char pdb_path[PE_PDB_PATH_SIZE]);
/* The x64 unwind table's entry. False for a leaf function, which needs none. */
bool pe_function_at(const pe_image *image, uint32_t address, pe_function *out);

void pe_build_id(const pe_id *id, char out[STACKS_BUILD_ID_SIZE]);
/* Fills `build_id` and `debug_file`, if the image has them. */
void pe_identify(const pe_image *image, stack_module *module);

#endif
