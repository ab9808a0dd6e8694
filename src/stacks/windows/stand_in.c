/* Wine's DbgHelp reads a PDB only for an image that names it. This makes one: the real image's section table,
 * which the PDB keeps, and a CodeView record. */
#include "stacks/windows/job.h"
#include "stacks/windows/pdb.h"

#include <string.h>

typedef struct stand_in {
    IMAGE_DOS_HEADER stub;
    IMAGE_NT_HEADERS64 headers;
    pe_section sections[PE_MOST_SECTIONS + 1];
    /* The last section. */
    IMAGE_DEBUG_DIRECTORY debug;
    char signature[4];
    pe_id id;
    char pdb_path[OS_PATH_SIZE];
} stand_in;

HANDLE stand_in_image(const char *pdb_path, uint32_t image_size, win_path *path)
{
    enum { DEBUG_AT = offsetof(stand_in, debug), RECORD_AT = offsetof(stand_in, signature) };
    pdb_facts pdb;
    if (!pdb_read_path(pdb_path, &pdb) || pdb.section_count == 0 || !win_path_from(pdb_path, path)) {
        return NULL;
    }
    stand_in image = {
        .stub = {.e_magic = IMAGE_DOS_SIGNATURE, .e_lfanew = offsetof(stand_in, headers)},
        .headers = {IMAGE_NT_SIGNATURE,
                    {.Machine = IMAGE_FILE_MACHINE_AMD64,
                     .NumberOfSections = (WORD)(pdb.section_count + 1),
                     .SizeOfOptionalHeader = sizeof(IMAGE_OPTIONAL_HEADER64)},
                    {.Magic = IMAGE_NT_OPTIONAL_HDR64_MAGIC,
                     .SizeOfImage = image_size,
                     .NumberOfRvaAndSizes = IMAGE_NUMBEROF_DIRECTORY_ENTRIES,
                     .DataDirectory[IMAGE_DIRECTORY_ENTRY_DEBUG] = {image_size, sizeof image.debug}}},
        .debug = {.Type = IMAGE_DEBUG_TYPE_CODEVIEW,
                  .SizeOfData = sizeof image - RECORD_AT,
                  .AddressOfRawData = image_size + RECORD_AT - DEBUG_AT,
                  .PointerToRawData = RECORD_AT},
        .signature = {'R', 'S', 'D', 'S'},
        .id = pdb.id};
    for (uint32_t i = 0; i < pdb.section_count; i++) {
        image.sections[i] = (pe_section){.size = pdb.sections[i].size, .address = pdb.sections[i].address};
    }
    uint32_t rest = sizeof image - DEBUG_AT;
    image.sections[pdb.section_count] =
        (pe_section){.size = rest, .address = image_size, .file_size = rest, .file_offset = DEBUG_AT};
    /* Wine reads the path in the ANSI code page, which any short name fits. */
    GetShortPathNameW(path->text, path->text, COUNT_OF(path->text));
    WideCharToMultiByte(CP_ACP, 0, path->text, -1, image.pdb_path, sizeof image.pdb_path - 1, NULL, NULL);
    HANDLE file = dbghelp_scratch_file(path);
    DWORD written;
    if (file && !WriteFile(file, &image, sizeof image, &written, NULL)) {
        win_close(file);
        return NULL;
    }
    if (file) {
        SetFilePointer(file, 0, NULL, FILE_BEGIN);
    }
    return file;
}
