/* The text of /proc/PID/maps, as regions and as the files of code among them. */
#ifndef CRASHCAM_STACKS_LINUX_MAPS_H
#define CRASHCAM_STACKS_LINUX_MAPS_H

#include "stacks/stacks.h"

#define VDSO_NAME "linux-vdso.so.1"

typedef struct region {
    uint64_t start, end;
    bool readable, executable;
} region;

typedef struct mapped_file {
    const char *path; /* as the game sees it; VDSO_NAME for the vDSO */
    uint64_t base, size, inode;
    bool deleted;
    char build_id[STACKS_BUILD_ID_SIZE]; /* not in the text: empty until it is read from the game's memory */
} mapped_file;

typedef struct address_space {
    region *regions; /* both in rising order, with no overlap */
    mapped_file *files;
    size_t region_count, file_count;
    bool has_more_files; /* than STACKS_MAX_MODULES */
    char *text;
} address_space;

/* Any text is safe: a line that is cut short, malformed or out of order is passed over. False for want of memory.
 */
bool address_space_parse(address_space *space, const char *text, size_t size);
void address_space_free(address_space *space);

/* The region that holds the address, else the next above it, else null. */
const region *address_space_from(const address_space *space, uint64_t address);
bool address_space_is_code(const address_space *space, uint64_t address);

#endif
