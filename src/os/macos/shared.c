/* Shared memory and its bell on macOS, in plain POSIX so that Linux can test them.
 *
 * Only a name lets `crashcam save` reach the memory, and a name outlives its processes. So the creator and the
 * recorder both keep it: each removes it on closing, which neither does before the recording has ended. */
#include "os/macos/macos.h"

#include "os/text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define NAME_PREFIX "/crashcam." /* and 16 digits; the system allows 31 characters */
#define KEEPER_PREFIX "keep:"

/* Frames carry their own time, so the only cost of a late look is the wait in the channel. */
enum { LOOK_EVERY_MS = 5 };

struct os_shared {
    void *memory;
    size_t size;
    uint32_t keeper; /* the pid that removes the name, which a forked child does not have; or 0 */
    char keepers_name[OS_SHARED_NAME_SIZE];
};

/* Takes the descriptor, so that none is left for the game to close or to pass on. */
static os_shared *map(int descriptor, const char *name, bool keeps)
{
    struct stat facts;
    errno = EACCES;
    bool ours = fstat(descriptor, &facts) == 0 && facts.st_uid == geteuid();
    os_shared *shared = ours ? malloc(sizeof *shared) : NULL;
    if (shared) {
        *shared = (os_shared){.size = (size_t)facts.st_size, .keeper = keeps ? os_pid() : 0};
        shared->memory = mmap(NULL, shared->size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
        text_format(shared->keepers_name, sizeof shared->keepers_name, KEEPER_PREFIX "%s", name);
    }
    int error = errno;
    close(descriptor);
    if (shared && shared->memory == MAP_FAILED) {
        free(shared);
        shared = NULL;
    }
    errno = error;
    return shared;
}

os_shared *os_shared_create(size_t size)
{
    uint64_t unique;
    char name[32];
    if (!os_random(&unique, sizeof unique)) {
        return NULL;
    }
    text_format(name, sizeof name, NAME_PREFIX "%016" PRIx64, unique);
    int descriptor = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
    if (descriptor < 0) {
        return NULL;
    }
    /* macOS lets the size be set only once. */
    bool sized = ftruncate(descriptor, (off_t)size) == 0;
    os_shared *shared = sized ? map(descriptor, name, true) : NULL;
    int error = errno;
    if (!sized) {
        close(descriptor);
    }
    if (!shared) {
        shm_unlink(name);
    }
    errno = error;
    return shared;
}

os_shared *os_shared_create_reachable(size_t size)
{
    return os_shared_create(size);
}

os_shared *os_shared_open(const char *name)
{
    bool keeps = text_starts_with(name, KEEPER_PREFIX);
    name += keeps ? strlen(KEEPER_PREFIX) : 0;
    errno = ENOENT;
    int descriptor = text_starts_with(name, NAME_PREFIX) ? shm_open(name, O_RDWR, 0) : -1;
    return descriptor < 0 ? NULL : map(descriptor, name, keeps);
}

void os_shared_close(os_shared *shared)
{
    if (!shared) {
        return;
    }
    if (shared->keeper == os_pid()) {
        shm_unlink(os_shared_name(shared));
    }
    munmap(shared->memory, shared->size);
    free(shared);
}

void *os_shared_memory(const os_shared *shared)
{
    return shared->memory;
}

size_t os_shared_size(const os_shared *shared)
{
    return shared->size;
}

const char *os_shared_name(const os_shared *shared)
{
    return shared->keepers_name + strlen(KEEPER_PREFIX);
}

const char *macos_keepers_name(const os_shared *shared)
{
    return shared->keepers_name;
}

bool os_shared_outlives_us(const os_shared *shared)
{
    (void)shared;
    return true;
}

intptr_t os_shared_handle(const os_shared *shared)
{
    (void)shared;
    return -1;
}

void os_shared_wake(const os_shared *shared, _Atomic uint32_t *word)
{
    (void)shared;
    atomic_fetch_add(word, 1);
}

/* Before macOS 14.4 there is no public way to wait on an address across processes. */
void os_shared_wait(const os_shared *shared, _Atomic uint32_t *word, uint32_t seen, uint32_t timeout_ms)
{
    (void)shared;
    if (atomic_load(word) == seen) {
        os_sleep_ms(timeout_ms < LOOK_EVERY_MS ? timeout_ms : LOOK_EVERY_MS);
    }
}
