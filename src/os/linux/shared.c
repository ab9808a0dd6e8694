/* Shared memory and its bell on Linux. Neither kind of memory has a file, so neither can be left behind.
 *
 * A memfd can be handed to a recorder that has not started yet, so a game that dies at once loses nothing; but
 * its name in /proc is closed to a process in another user namespace. A System V segment has it the other way,
 * and is closed to a process in another IPC namespace. */
#include "os/linux/proc.h"
#include "os/outer_run.h"
#include "os/posix/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define SEGMENT_PREFIX "segment:"
enum { SIZE_SEALS = F_SEAL_SHRINK | F_SEAL_GROW };

struct os_shared {
    void *memory;
    size_t size;
    int descriptor; /* -1 for a segment */
    ino_t inode;
    char **environment;
    char name[OS_SHARED_NAME_SIZE];
};

static os_shared *attach_segment(int id)
{
    struct shmid_ds facts;
    os_shared *shared = shmctl(id, IPC_STAT, &facts) == 0 ? malloc(sizeof *shared) : NULL;
    if (!shared) {
        errno = errno == EINVAL || errno == EIDRM ? ENOENT : errno;
        return NULL;
    }
    *shared = (os_shared){.memory = shmat(id, NULL, 0), .size = facts.shm_segsz, .descriptor = -1};
    if (shared->memory == MAP_FAILED) {
        free(shared);
        return NULL;
    }
    text_format(shared->name, sizeof shared->name, SEGMENT_PREFIX "%d", id);
    return shared;
}

static bool has_our_seals(int descriptor)
{
    int seals = fcntl(descriptor, F_GET_SEALS);
    return seals >= 0 && (seals & SIZE_SEALS) == SIZE_SEALS;
}

/* Takes the descriptor. */
static os_shared *map_memfd(int descriptor)
{
    descriptor = posix_above_streams(descriptor);
    if (descriptor < 0) {
        return NULL;
    }
    /* Without the seals it is some other file, or could be shrunk to make us fault. */
    struct stat facts;
    errno = EINVAL;
    bool sound = has_our_seals(descriptor) && fstat(descriptor, &facts) == 0;
    os_shared *shared = sound ? malloc(sizeof *shared) : NULL;
    if (shared) {
        *shared = (os_shared){.size = (size_t)facts.st_size, .descriptor = descriptor, .inode = facts.st_ino};
        shared->memory = mmap(NULL, shared->size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    }
    if (!shared || shared->memory == MAP_FAILED) {
        posix_close(descriptor);
        free(shared);
        return NULL;
    }
    text_format(shared->name, sizeof shared->name, "/proc/%u/fd/%d", os_pid(), descriptor);
    return shared;
}

/* The frames are not the game's memory: they would swell its core dumps, and put footage where masks and
 * discards cannot reach it. */
static os_shared *keep_out_of_dumps(os_shared *shared)
{
    if (shared) {
        madvise(shared->memory, shared->size, MADV_DONTDUMP);
    }
    return shared;
}

static int make_memfd(size_t size)
{
    /* The limit on file size counts for a memfd, though not for a segment. */
    int descriptor = posix_file_may_reach(size) ? memfd_create("crashcam", MFD_CLOEXEC | MFD_ALLOW_SEALING) : -1;
    if (descriptor >= 0 && (ftruncate(descriptor, (off_t)size) != 0 ||
                            fcntl(descriptor, F_ADD_SEALS, SIZE_SEALS | F_SEAL_SEAL) != 0)) {
        posix_close(descriptor);
        return -1;
    }
    return descriptor;
}

os_shared *shared_from_descriptor(int descriptor)
{
    return keep_out_of_dumps(map_memfd(descriptor));
}

static os_shared *create_segment(size_t size)
{
    int id = shmget(IPC_PRIVATE, size, IPC_CREAT | 0600);
    if (id < 0) {
        return NULL;
    }
    os_shared *shared = attach_segment(id);
    int error = errno;
    /* Linux still lets others attach, and frees it when the last has gone. */
    shmctl(id, IPC_RMID, NULL);
    errno = error;
    return keep_out_of_dumps(shared);
}

os_shared *os_shared_create(size_t size)
{
    int descriptor = make_memfd(size);
    return descriptor < 0 && errno == EFBIG ? create_segment(size) : shared_from_descriptor(descriptor);
}

os_shared *os_shared_create_reachable(size_t size)
{
    os_shared *shared = create_segment(size);
    return shared ? shared : shared_from_descriptor(make_memfd(size));
}

bool os_shared_move_for_sandbox(os_shared *shared)
{
    os_shared *copy = shared_from_descriptor(make_memfd(shared->size));
    /* The segment stays attached, so that a game of the first release that comes by its name joins a recording
     * that is over, and does not start one without the run's masks. */
    os_shared *left = copy ? os_shared_open(shared->name) : NULL;
    if (left) {
        memcpy(copy->memory, shared->memory, shared->size);
    }
    if (!left || mremap(copy->memory, copy->size, copy->size, MREMAP_MAYMOVE | MREMAP_FIXED, shared->memory) ==
                     MAP_FAILED) {
        os_shared_close(left);
        os_shared_close(copy);
        return false;
    }
    shared->descriptor = copy->descriptor;
    shared->inode = copy->inode;
    text_copy(shared->name, sizeof shared->name, copy->name);
    free(copy);
    free(left);
    return true;
}

os_shared *os_shared_open(const char *name)
{
    if (text_starts_with(name, SEGMENT_PREFIX)) {
        return keep_out_of_dumps(attach_segment(atoi(name + strlen(SEGMENT_PREFIX))));
    }
    if (strcmp(name, INHERITED_MEMORY_NAME) == 0) {
        return shared_from_descriptor(INHERITED_MEMORY);
    }
    /* A name from an old ring may by now be another process's pipe or device, which must not be opened. */
    char target[32] = "";
    if (readlink(name, target, sizeof target - 1) < 0 || !text_starts_with(target, "/memfd:crashcam")) {
        errno = target[0] ? ENOENT : errno;
        return NULL;
    }
    return shared_from_descriptor(open(name, O_RDWR | O_CLOEXEC));
}

void os_shared_close(os_shared *shared)
{
    if (!shared) {
        return;
    }
    if (shared->descriptor < 0) {
        shmdt(shared->memory);
    } else {
        munmap(shared->memory, shared->size);
    }
    if (os_shared_handle(shared) >= 0) {
        close(shared->descriptor);
    }
    free(shared->environment);
    free(shared);
}

char ***shared_environment(const os_shared *shared)
{
    return &((os_shared *)shared)->environment;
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
    return shared->name;
}

bool os_shared_outlives_us(const os_shared *shared)
{
    return shared->descriptor >= 0;
}

intptr_t os_shared_handle(const os_shared *shared)
{
    /* A game may close every descriptor, and the number may since have become one of its own. */
    struct stat facts;
    bool ours =
        fstat(shared->descriptor, &facts) == 0 ? facts.st_ino == shared->inode : has_our_seals(shared->descriptor);
    return ours ? shared->descriptor : -1;
}

void os_shared_wake(const os_shared *shared, _Atomic uint32_t *word)
{
    (void)shared;
    int error = errno;
    atomic_fetch_add(word, 1);
    syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
    errno = error;
}

void os_shared_wait(const os_shared *shared, _Atomic uint32_t *word, uint32_t seen, uint32_t timeout_ms)
{
    (void)shared;
    struct timespec timeout = {.tv_sec = timeout_ms / 1000, .tv_nsec = (long)(timeout_ms % 1000) * 1000000};
    syscall(SYS_futex, word, FUTEX_WAIT, seen, &timeout, NULL, 0);
}
