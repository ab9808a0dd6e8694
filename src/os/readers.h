/* Who may read a file. */
#ifndef CRASHCAM_OS_READERS_H
#define CRASHCAM_OS_READERS_H

#include <stdbool.h>

/* Opens a private copy to those who may read its original, and to nobody else. We keep every right to it. */
bool os_copy_readers(const char *original, const char *copy);

#endif
