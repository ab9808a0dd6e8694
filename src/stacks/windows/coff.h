/* The symbol table that MinGW's linker leaves in an image, which Microsoft's DbgHelp does not read. It calls
 * nothing of Windows, so it is fuzzed everywhere. */
#ifndef CRASHCAM_STACKS_WINDOWS_COFF_H
#define CRASHCAM_STACKS_WINDOWS_COFF_H

#include "stacks/windows/pe.h"

enum { COFF_MOST_SYMBOLS = 1 << 23 };

typedef struct coff_table coff_table;

/* Of an image's file, which must stay open. Null if it has no functions' symbols, or for want of memory. */
coff_table *coff_open(const pe_image *image);
void coff_close(coff_table *table); /* accepts null */

/* The last function that begins from `earliest` to `address`. A C++ name is made readable if it is only scopes
 * and a name, and is otherwise left mangled. */
bool coff_function_at(const coff_table *table, uint32_t earliest, uint32_t address,
                      char out[STACKS_FUNCTION_SIZE]);

#endif
