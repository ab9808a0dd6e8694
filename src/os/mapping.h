/* A small file as memory. What is stored in it outlives the death of every process, with no call that writes to
 * the disk. A function that returns false or null leaves the cause in os_last_error(). */
#ifndef CRASHCAM_OS_MAPPING_H
#define CRASHCAM_OS_MAPPING_H

#include "os/os.h"

/* The file's first `size` bytes, at most a page. A shorter file gets zeros, and a line end after them. No
 * descriptor stays open. */
void *os_map_file(const char *path, bool create, size_t size);
void os_unmap_file(void *memory, size_t size); /* accepts null */
/* Ask before each use: false if touching it would fault, as when someone has emptied the file. Async-signal-safe,
 * and keeps os_last_error(). */
bool os_mapping_is_usable(void *memory, size_t size);
/* Makes it survive a power cut too. */
bool os_mapping_sync(void *memory, size_t size);

#endif
