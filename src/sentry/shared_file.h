/* What the small files have in common in which all senders of a directory keep their limits. */
#ifndef CRASHCAM_SENTRY_SHARED_FILE_H
#define CRASHCAM_SENTRY_SHARED_FILE_H

#include "os/files.h"

/* Locked until os_file_close. Null if it cannot be opened. */
os_file *shared_file_open(const char *directory, const char *name, os_open_mode mode);
/* Stands for a DSN or a title in such a file or its name, so it never changes. */
uint64_t shared_file_hash(const char *text);

#endif
