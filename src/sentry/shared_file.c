/* Opens and locks a file that all senders of a directory share. */
#include "sentry/shared_file.h"

enum { LOCK_PAUSE_MS = 10 };

os_file *shared_file_open(const char *directory, const char *name, os_open_mode mode)
{
    char path[OS_PATH_SIZE];
    os_file *file = path_join(path, sizeof path, directory, name) ? os_file_open(path, mode) : NULL;
    /* Another sender holds it for one read and one write; past a second it is stuck, and we go on without. */
    int64_t deadline_ns = os_now_ns() + NS_PER_SECOND;
    while (file && !os_file_try_lock(file) && os_now_ns() < deadline_ns) {
        os_sleep_ms(LOCK_PAUSE_MS);
    }
    return file;
}

/* FNV-1a. */
uint64_t shared_file_hash(const char *text)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *text; text++) {
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    }
    return hash;
}
