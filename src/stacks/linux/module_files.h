/* Finds the files of a module on this machine, and only those of the build that the game had loaded. These are for
 * a worker, whose end frees what they open. */
#ifndef CRASHCAM_STACKS_LINUX_MODULE_FILES_H
#define CRASHCAM_STACKS_LINUX_MODULE_FILES_H

#include "stacks/linux/elfutils.h"
#include "stacks/linux/snapshot.h"

/* Empty if it has none. */
void elf_build_id(const elfutils *dw, Elf *elf, char out[STACKS_BUILD_ID_SIZE]);
/* Each of these gives null if there is no such file. */
Elf *elf_with_build_id(const elfutils *dw, const char *path, const char *build_id);
Elf *module_loaded_file(const elfutils *dw, const stack_snapshot *s, const mapped_file *file);
/* By build id under /usr/lib/debug, then by `link`: a name or a path from the loaded file's folder, or null. */
Elf *module_debug_file(const elfutils *dw, const stack_snapshot *s, const mapped_file *file, const char *build_id,
                       const char *link);

#endif
