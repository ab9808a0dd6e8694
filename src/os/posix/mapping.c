/* A small file as memory, on Linux and macOS. */
#include "os/mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

/* By a write past the mapped part, which claims the disk block and cannot undo another process's store. */
static bool grow(int descriptor, size_t size)
{
    struct stat facts;
    struct rlimit limit;
    if (fstat(descriptor, &facts) != 0 || getrlimit(RLIMIT_FSIZE, &limit) != 0) {
        return false;
    }
    if (S_ISREG(facts.st_mode) && facts.st_size >= (off_t)size) {
        return true;
    }
    /* A write past the limit would raise SIGXFSZ in the game. */
    errno = S_ISREG(facts.st_mode) ? EFBIG : ENOTSUP;
    return S_ISREG(facts.st_mode) && limit.rlim_cur > size && pwrite(descriptor, "\n", 1, (off_t)size) == 1;
}

void *os_map_file(const char *path, bool create, size_t size)
{
    int descriptor = open(path, O_RDWR | O_CLOEXEC | O_NOCTTY | O_NONBLOCK | (create ? O_CREAT : 0), 0666);
    if (descriptor < 0) {
        return NULL;
    }
    void *memory =
        grow(descriptor, size) ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0) : MAP_FAILED;
    int error = errno;
    close(descriptor);
    errno = error;
    return memory == MAP_FAILED ? NULL : memory;
}

void os_unmap_file(void *memory, size_t size)
{
    if (memory) {
        munmap(memory, size);
    }
}

bool os_mapping_is_usable(void *memory, size_t size)
{
#ifdef __linux__
    /* From Linux 5.14 this gives an error where a store would give SIGBUS. Older C libraries lack the name. */
    enum { POPULATE_WRITE = 23 };
    int error = errno;
    bool usable = memory && (madvise(memory, size, POPULATE_WRITE) == 0 || errno != EFAULT);
    errno = error;
    return usable;
#else
    (void)size;
    return memory != NULL;
#endif
}

bool os_mapping_sync(void *memory, size_t size)
{
    return msync(memory, size, MS_SYNC) == 0;
}
