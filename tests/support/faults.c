/* The fault injector: a wrapper for each call, which the linker puts in its place. */
#include "support/faults.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A kind of its own, so that a pass can fail only the calls that need disk space. */
enum { NEEDS_SPACE = 8, GROWS_FILE = FAULT_FILE | NEEDS_SPACE };
enum { MOST_BLOCKS = 1 << 16 };

typedef struct pass {
    const char *name;
    unsigned kinds;
    int error; /* 0: the one that is usual for the call */
    bool lasting;
} pass;

static struct {
    pass pass;
    unsigned failing_call; /* from 1 */
    _Atomic pid_t armed_in;
    atomic_uint calls;
    _Atomic(const char *) failed;
    atomic_int error;
} plan;

static atomic_int mappings, threads;

static bool must_fail(const char *call, unsigned kind, int usual_error)
{
    if (!plan.armed_in || plan.armed_in != getpid() || !(kind & plan.pass.kinds)) {
        return false;
    }
    unsigned number = ++plan.calls;
    if (number < plan.failing_call || (number > plan.failing_call && !plan.pass.lasting)) {
        return false;
    }
    errno = plan.pass.error ? plan.pass.error : usual_error;
    if (number == plan.failing_call) {
        plan.error = errno;
        plan.failed = call;
    }
    return true;
}

/* ---- The blocks that are out ---- */

/* Kept by address, because libc hands out blocks of its own that come back through our free. */
static struct {
    pthread_mutex_t lock;
    struct {
        uintptr_t address;
        size_t size;
    } blocks[MOST_BLOCKS];
    size_t count, bytes, peak_bytes;
} heap = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void *remember(void *block, size_t size)
{
    if (block) {
        pthread_mutex_lock(&heap.lock);
        CHECK(heap.count < MOST_BLOCKS);
        heap.blocks[heap.count].address = (uintptr_t)block;
        heap.blocks[heap.count++].size = size;
        heap.bytes += size;
        heap.peak_bytes = heap.bytes > heap.peak_bytes ? heap.bytes : heap.peak_bytes;
        pthread_mutex_unlock(&heap.lock);
    }
    return block;
}

static void forget(const void *block)
{
    pthread_mutex_lock(&heap.lock);
    for (size_t i = block ? heap.count : 0; i-- > 0;) {
        if (heap.blocks[i].address == (uintptr_t)block) {
            heap.bytes -= heap.blocks[i].size;
            heap.blocks[i] = heap.blocks[--heap.count];
            break;
        }
    }
    pthread_mutex_unlock(&heap.lock);
}

size_t faults_heap_bytes(void)
{
    pthread_mutex_lock(&heap.lock);
    size_t bytes = heap.bytes;
    pthread_mutex_unlock(&heap.lock);
    return bytes;
}

size_t faults_take_peak_bytes(void)
{
    pthread_mutex_lock(&heap.lock);
    size_t bytes = heap.peak_bytes;
    heap.peak_bytes = heap.bytes;
    pthread_mutex_unlock(&heap.lock);
    return bytes;
}

/* ---- The wrappers. cmake/Faults.cmake reads their names from the lines that start with WRAP or FAIL. ---- */

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists */
#define WRAP(name, type, parameters) \
    type __real_##name parameters;   \
    type __wrap_##name parameters;   \
    type __wrap_##name parameters

#define FAIL(name, type, parameters, arguments, kind, error, failure)             \
    WRAP(name, type, parameters)                                                  \
    {                                                                             \
        return must_fail(#name, kind, error) ? failure : __real_##name arguments; \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define NO_MEMORY(name) must_fail(name, FAULT_MEMORY, ENOMEM)

/* clang-format off */
WRAP(malloc, void *, (size_t size))
{
    return NO_MEMORY("malloc") ? NULL : remember(__real_malloc(size), size);
}

WRAP(calloc, void *, (size_t count, size_t size))
{
    return NO_MEMORY("calloc") ? NULL : remember(__real_calloc(count, size), count * size);
}

WRAP(aligned_alloc, void *, (size_t alignment, size_t size))
{
    return NO_MEMORY("aligned_alloc") ? NULL : remember(__real_aligned_alloc(alignment, size), size);
}

WRAP(strdup, char *, (const char *text))
{
    return NO_MEMORY("strdup") ? NULL : remember(__real_strdup(text), strlen(text) + 1);
}

WRAP(realloc, void *, (void *block, size_t size))
{
    if (NO_MEMORY("realloc")) {
        return NULL;
    }
    forget(block);
    return remember(__real_realloc(block, size), size);
}

WRAP(free, void, (void *block))
{
    forget(block);
    __real_free(block);
}

WRAP(mmap64, void *, (void *at, size_t size, int protection, int flags, int file, off_t offset))
{
    void *memory = NO_MEMORY("mmap") ? MAP_FAILED : __real_mmap64(at, size, protection, flags, file, offset);
    mappings += memory != MAP_FAILED && !(flags & MAP_FIXED);
    return memory;
}

WRAP(munmap, int, (void *memory, size_t size))
{
    mappings--;
    return __real_munmap(memory, size);
}

WRAP(pthread_create, int, (pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *), void *user))
{
    int error = must_fail("pthread_create", FAULT_SYSTEM, EAGAIN) ? EAGAIN
                                                                  : __real_pthread_create(thread, attributes, run, user);
    threads += error == 0;
    return error;
}

WRAP(pthread_join, int, (pthread_t thread, void **result))
{
    threads--;
    return __real_pthread_join(thread, result);
}

WRAP(open64, int, (const char *path, int flags, ...))
{
    va_list arguments;
    va_start(arguments, flags);
    mode_t mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
    va_end(arguments);
    return must_fail("open", flags & O_CREAT ? GROWS_FILE : FAULT_FILE, EMFILE) ? -1 : __real_open64(path, flags, mode);
}

WRAP(clone, int, (int (*run)(void *), void *stack, int flags, void *user, ...))
{
    /* None of our callers passes the flags that need more arguments. */
    CHECK(!(flags & (CLONE_PARENT_SETTID | CLONE_SETTLS | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | CLONE_PIDFD)));
    return must_fail("clone", FAULT_SYSTEM, EAGAIN) ? -1 : __real_clone(run, stack, flags, user);
}

FAIL(read, ssize_t, (int f, void *p, size_t n), (f, p, n), FAULT_FILE, EIO, -1)
FAIL(write, ssize_t, (int f, const void *p, size_t n), (f, p, n), GROWS_FILE, EIO, -1)
FAIL(pread64, ssize_t, (int f, void *p, size_t n, off_t at), (f, p, n, at), FAULT_FILE, EIO, -1)
FAIL(pwrite64, ssize_t, (int f, const void *p, size_t n, off_t at), (f, p, n, at), GROWS_FILE, EIO, -1)
FAIL(fallocate64, int, (int f, int mode, off_t at, off_t n), (f, mode, at, n), GROWS_FILE, EIO, -1)
FAIL(ftruncate64, int, (int f, off_t n), (f, n), FAULT_FILE, EIO, -1)
FAIL(fsync, int, (int f), (f), GROWS_FILE, EIO, -1)
FAIL(fdatasync, int, (int f), (f), GROWS_FILE, EIO, -1)
FAIL(flock, int, (int f, int how), (f, how), FAULT_FILE, ENOLCK, -1)
FAIL(fstat64, int, (int f, void *facts), (f, facts), FAULT_FILE, EIO, -1)
FAIL(stat64, int, (const char *path, void *facts), (path, facts), FAULT_FILE, EIO, -1)
FAIL(lstat64, int, (const char *path, void *facts), (path, facts), FAULT_FILE, EIO, -1)
FAIL(access, int, (const char *path, int how), (path, how), FAULT_FILE, EIO, -1)
FAIL(readlink, ssize_t, (const char *path, char *out, size_t n), (path, out, n), FAULT_FILE, EIO, -1)
FAIL(getcwd, char *, (char *out, size_t n), (out, n), FAULT_FILE, EACCES, NULL)
FAIL(rename, int, (const char *from, const char *to), (from, to), GROWS_FILE, EIO, -1)
FAIL(unlink, int, (const char *path), (path), FAULT_FILE, EIO, -1)
FAIL(mkdir, int, (const char *path, mode_t mode), (path, mode), GROWS_FILE, EIO, -1)
FAIL(rmdir, int, (const char *path), (path), FAULT_FILE, EIO, -1)
FAIL(opendir, DIR *, (const char *path), (path), FAULT_FILE, EMFILE, NULL)
FAIL(readdir64, struct dirent *, (DIR *directory), (directory), FAULT_FILE, EIO, NULL)
FAIL(fopen64, FILE *, (const char *path, const char *mode), (path, mode), FAULT_FILE, EMFILE, NULL)
FAIL(memfd_create, int, (const char *name, unsigned flags), (name, flags), FAULT_SYSTEM, EMFILE, -1)
FAIL(shmget, int, (key_t key, size_t n, int flags), (key, n, flags), FAULT_SYSTEM, ENOMEM, -1)
FAIL(shmat, void *, (int id, const void *at, int flags), (id, at, flags), FAULT_SYSTEM, ENOMEM, (void *)-1)
FAIL(pipe2, int, (int ends[2], int flags), (ends, flags), FAULT_SYSTEM, EMFILE, -1)
FAIL(fork, pid_t, (void), (), FAULT_SYSTEM, EAGAIN, -1)
FAIL(getentropy, int, (void *out, size_t n), (out, n), FAULT_SYSTEM, EIO, -1)
/* clang-format on */

/* ---- The runs ---- */

void faults_begin(void)
{
    plan.armed_in = getpid();
}

fault faults_end(void)
{
    plan.armed_in = 0;
    return (fault){.call = plan.failed, .error = plan.error, .lasting = plan.failed && plan.pass.lasting};
}

typedef struct holdings {
    size_t heap_bytes;
    int descriptors, mappings, threads;
} holdings;

static bool count_entry(void *count, const char *name)
{
    (void)name;
    ++*(int *)count;
    return true;
}

static holdings take_stock(void)
{
    holdings now = {.heap_bytes = faults_heap_bytes(), .mappings = mappings, .threads = threads};
    CHECK(os_list_directory("/proc/self/fd", count_entry, &now.descriptors));
    return now;
}

/* A check that fails inside a scenario does not know which run it is in. */
static void name_the_run(int signal_number)
{
    (void)signal_number;
    plan.armed_in = 0;
    const char *failed = plan.failed;
    /* NOLINTNEXTLINE(bugprone-signal-handler): raised by abort, on the way out */
    fprintf(stderr, "in the run with %s at call %u (%s)\n", plan.pass.name, plan.failing_call,
            failed ? failed : "not reached");
}

static unsigned run_pass(pass p, void (*scenario)(void *user), void *user)
{
    plan.pass = p;
    plan.failing_call = 0;
    do {
        plan.failing_call++;
        plan.calls = 0;
        plan.failed = NULL;
        holdings before = take_stock();
        scenario(user);
        CHECK_THAT(!plan.armed_in, "the scenario did not call faults_end");
        holdings after = take_stock();
        CHECK_THAT(after.heap_bytes == before.heap_bytes, "%zu bytes leaked",
                   after.heap_bytes - before.heap_bytes);
        CHECK(after.descriptors == before.descriptors);
        CHECK(after.mappings == before.mappings);
        CHECK(after.threads == before.threads);
    } while (plan.failed);
    return plan.failing_call;
}

unsigned faults_try_each(unsigned kinds, void (*scenario)(void *user), void *user)
{
    void (*earlier_handler)(int) = signal(SIGABRT, name_the_run);
    unsigned runs = run_pass((pass){"one fault", kinds, 0, false}, scenario, user);
    CHECK_THAT(runs > 1, "the scenario makes no call that can be failed");
    runs += run_pass((pass){"lasting faults", kinds, 0, true}, scenario, user);
    if (kinds & FAULT_FILE) {
        runs += run_pass((pass){"a disk that is full once", NEEDS_SPACE, ENOSPC, false}, scenario, user);
        runs += run_pass((pass){"a disk that stays full", NEEDS_SPACE, ENOSPC, true}, scenario, user);
    }
    signal(SIGABRT, earlier_handler);
    plan.pass = (pass){0};
    return runs;
}
