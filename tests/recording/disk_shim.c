/* Preloaded into a recorder, it stands in for a disk in trouble:
 *   DISK_FULL_WHILE=FILE   while the file exists, nothing that needs new space can be written
 *   DISK_BUSY_WHILE=FILE   while the file exists, a sync does not return */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXPORT __attribute__((visibility("default")))
#define REAL(name) ((__typeof__(&(name)))dlsym(RTLD_NEXT, #name))

static bool holds(const char *variable)
{
    const char *path = getenv(variable);
    return path && access(path, F_OK) == 0;
}

static bool needs_space(int descriptor, off64_t end)
{
    struct stat facts;
    bool full = holds("DISK_FULL_WHILE") && fstat(descriptor, &facts) == 0 && end > facts.st_size;
    errno = full ? ENOSPC : errno;
    return full;
}

EXPORT ssize_t pwrite64(int descriptor, const void *data, size_t size, off64_t offset)
{
    return needs_space(descriptor, offset + (off64_t)size) ? -1 : REAL(pwrite64)(descriptor, data, size, offset);
}

EXPORT int fallocate64(int descriptor, int mode, off64_t offset, off64_t size)
{
    return needs_space(descriptor, offset + size) ? -1 : REAL(fallocate64)(descriptor, mode, offset, size);
}

EXPORT int fdatasync(int descriptor)
{
    while (holds("DISK_BUSY_WHILE")) {
        usleep(10000);
    }
    return REAL(fdatasync)(descriptor);
}
