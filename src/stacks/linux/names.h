/* Gives frames their functions, files and lines. */
#ifndef CRASHCAM_STACKS_LINUX_NAMES_H
#define CRASHCAM_STACKS_LINUX_NAMES_H

#include "stacks/linux/elfutils.h"
#include "stacks/stacks.h"

enum { MOST_FILES_OF_A_MODULE = 8 };

/* Where the files come from. Its functions are called in a worker. */
typedef struct name_source {
    const elfutils *dw;
    /* Opens the files of a module, and gives their number. */
    size_t (*open)(const struct name_source *source, const stacks *s, size_t module,
                   Elf *out[MOST_FILES_OF_A_MODULE]);
    /* Opens the file of DWARF that dwz has split from a module's, or gives null. */
    Elf *(*open_shared)(const struct name_source *source, size_t module, const char *build_id, const char *link);
    const void *user;
    int kept[2]; /* the descriptors that those need, or -1 */
    /* Only symbols for what is not the game's: unpacking the C library's DWARF takes longer than all the rest. */
    bool hurries;
} name_source;

/* A frame keeps the names that it has unless the new ones say as much. Returns how many modules had files. */
size_t name_frames(const name_source *source, int64_t deadline_ns, stacks *s);

#endif
