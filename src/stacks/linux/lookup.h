/* Finds what is at some addresses of one module, in its symbol table and its DWARF. These are for a worker. */
#ifndef CRASHCAM_STACKS_LINUX_LOOKUP_H
#define CRASHCAM_STACKS_LINUX_LOOKUP_H

#include "stacks/linux/elfutils.h"
#include "stacks/places.h"

enum { MOST_INLINED = 32 };

/* The address in the file that the module's base stands for. */
uint64_t lookup_base(const elfutils *dw, Elf *elf);
bool lookup_has_dwarf(const elfutils *dw, Elf *elf);

/* Sets symbols[i] for each of the rising `addresses` that lies inside a function, unless it is set already. */
void lookup_symbols(const elfutils *dw, Elf *elf, const uint64_t *addresses, size_t count, const char **symbols);
/* A symbol as its source has it: demangled, with no version and no ".cold" or ".isra.0". */
void lookup_readable_name(const elfutils *dw, const char *symbol, char out[STACKS_FUNCTION_SIZE]);

/* The inlined functions, innermost first, and then the one that holds them. Gives their number, which is 0 if the
 * address is not described. The last has no function if only the line is known. */
size_t lookup_places(const elfutils *dw, Dwarf *dwarf, uint64_t address, stack_place out[MOST_INLINED]);

#endif
