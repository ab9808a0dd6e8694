/* Reads the build id of an ELF file from the memory that it is loaded into. */
#ifndef CRASHCAM_STACKS_LINUX_BUILD_ID_H
#define CRASHCAM_STACKS_LINUX_BUILD_ID_H

#include "stacks/stacks.h"

/* All of `size` bytes from `offset` past the file's base, or false. */
typedef bool (*image_reader)(void *user, uint64_t offset, void *out, size_t size);

/* Empty if there is none. Any bytes are safe. */
void build_id_of_image(image_reader read, void *user, char out[STACKS_BUILD_ID_SIZE]);
/* Lower-case hex; empty if it is too long. */
void build_id_text(const void *bytes, size_t size, char out[STACKS_BUILD_ID_SIZE]);

#endif
