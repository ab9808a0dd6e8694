/* Reads which build a PDB belongs to. It calls nothing of Windows, so it is fuzzed everywhere. */
#ifndef CRASHCAM_STACKS_WINDOWS_PDB_H
#define CRASHCAM_STACKS_WINDOWS_PDB_H

#include "stacks/windows/pe.h"

typedef struct pdb_facts {
    pe_id id;
    uint32_t section_count; /* of its image; 0 if it does not say */
    pe_section sections[PE_MOST_SECTIONS];
} pdb_facts;

bool pdb_read(byte_source source, pdb_facts *out);
bool pdb_read_path(const char *path, pdb_facts *out);

#endif
