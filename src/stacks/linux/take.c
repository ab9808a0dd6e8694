/* Copies the threads and the module list of a live process. */
#include "os/linux/proc.h"
#include "stacks/linux/build_id.h"
#include "stacks/linux/seize.h"
#include "stacks/linux/snapshot.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    LEADING_STACK_BYTES = 8 << 20,
    OTHER_STACK_BYTES = 256 << 10,
    RED_ZONE_BYTES = 128, /* below the stack pointer, where a function may keep saved registers */
    MOST_SIGNAL_STACK_BYTES = 256 << 10,
    MOST_VDSO_BYTES = 256 << 10,
    MOST_MAPS_BYTES = 32 << 20
};

typedef struct taking {
    const stack_target *target;
    stack_snapshot *snapshot;
    seizure held;
    pid_t reader; /* a thread that lives: once the first has ended, the process's own id shows no memory */
    int error;    /* why nothing could be read */
} taking;

/* ---- Memory ---- */

static ssize_t read_memory(pid_t reader, uint64_t address, void *out, size_t size)
{
    return process_vm_readv(reader, &(struct iovec){out, size}, 1,
                            &(struct iovec){(void *)(uintptr_t)address, size}, 1, 0);
}

static memory_copy copy_memory(pid_t reader, uint64_t address, uint64_t size, size_t most_bytes)
{
    size = size < most_bytes ? size : most_bytes;
    uint8_t *bytes = malloc((size_t)size);
    ssize_t got = bytes ? read_memory(reader, address, bytes, (size_t)size) : 0;
    return (memory_copy){address, got > 0 ? (size_t)got : 0, bytes};
}

/* After an overflow the stack pointer is in the guard or beyond it, below the stack. */
static memory_copy copy_stack(const taking *t, uint64_t sp, size_t most_bytes)
{
    const address_space *space = &t->snapshot->space;
    const region *area = address_space_from(space, sp);
    while (area && !area->readable) {
        area = address_space_from(space, area->end);
    }
    if (!area || (area->start > sp && area->start - sp > most_bytes)) {
        return (memory_copy){0};
    }
    uint64_t start = sp > area->start + RED_ZONE_BYTES ? sp - RED_ZONE_BYTES : area->start;
    return copy_memory(t->reader, start, area->end - start, most_bytes);
}

/* If the thread is on a signal stack, the stack pointer that the signal interrupted; else 0. The kernel left a
 * ucontext up there, which is known by naming this very stack. */
static uint64_t interrupted_sp(const thread_copy *thread)
{
    enum { LINK = 1, STACK_START = 2, STACK_SIZE = 4 };
    static const size_t sp_words[] = {
        [STACK_MACHINE_X86_64] = 20, [STACK_MACHINE_I386] = 12, [STACK_MACHINE_AARCH64] = 54};
    const memory_copy *stack = &thread->stack;
    size_t word = stack_word_bytes(&thread->registers);
    if (!word || !stack->bytes) {
        return 0;
    }
    size_t sp_at = sp_words[thread->registers.machine] * word;
    for (size_t at = (size_t)(-stack->address % word);
         at + sp_at + word <= stack->size && at < MOST_SIGNAL_STACK_BYTES; at += word) {
        const uint8_t *context = stack->bytes + at;
        uint64_t start = stack_word(context + STACK_START * word, word);
        uint64_t size = stack_word(context + STACK_SIZE * word, word);
        if (thread->registers.sp - start >= size || size > LEADING_STACK_BYTES ||
            stack->address + at - start >= size || stack_word(context + LINK * word, word) != 0) {
            continue;
        }
        uint64_t sp = stack_word(context + sp_at, word);
        if (sp - start >= size && sp != 0) {
            return sp;
        }
    }
    return 0;
}

/* ---- Threads ---- */

static void copy_thread(taking *t, const seized_thread *from)
{
    const stack_fault *fault = t->target->fault;
    thread_copy *thread = &t->snapshot->threads[t->snapshot->thread_count++];
    *thread = (thread_copy){.id = from->id,
                            .crashed = fault && from->id == fault->thread,
                            .presents = from->id == t->target->presenting_thread,
                            .registers = from->registers};
    text_copy(thread->name, sizeof thread->name, from->name);
    if (fault && thread->crashed && stack_word_bytes(&fault->registers)) {
        thread->registers = fault->registers;
    }
    if (!stack_word_bytes(&thread->registers)) {
        stacks_note(&t->snapshot->remarks, "some threads have no frames: %s",
                    from->state == THREAD_REFUSED ? "they could not be stopped, as under a debugger"
                                                  : "they did not stop in time");
        return;
    }
    size_t most_bytes = thread->crashed || thread->presents ? LEADING_STACK_BYTES : OTHER_STACK_BYTES;
    thread->stack = copy_stack(t, thread->registers.sp, most_bytes);
    uint64_t sp = interrupted_sp(thread);
    if (sp) {
        thread->interrupted_stack = copy_stack(t, sp, most_bytes);
    }
}

static void copy_threads(taking *t)
{
    const stack_fault *fault = t->target->fault;
    bool has_crashed = false;
    for (size_t i = 0; i < t->held.count; i++) {
        const seized_thread *thread = &t->held.threads[i];
        if (thread->state != THREAD_GONE) {
            copy_thread(t, thread);
            has_crashed = has_crashed || (fault && thread->id == fault->thread);
        }
    }
    if (fault && !has_crashed && t->snapshot->thread_count < STACKS_MAX_THREADS) {
        copy_thread(t, &(seized_thread){.id = fault->thread});
    }
    if (t->held.has_more) {
        stacks_note(&t->snapshot->remarks, "only %zu of the game's threads are listed", t->snapshot->thread_count);
    }
}

/* ---- Modules ---- */

static int open_in_proc(pid_t reader, const char *name, int flags)
{
    char path[64];
    text_format(path, sizeof path, "/proc/%d/%s", (int)reader, name);
    return open(path, flags | O_CLOEXEC);
}

static bool read_maps(taking *t)
{
    int maps = open_in_proc(t->reader, "maps", O_RDONLY);
    char *text = maps >= 0 ? malloc(MOST_MAPS_BYTES) : NULL; /* only the pages that are filled cost memory */
    size_t size = 0;
    for (ssize_t got = 1; text && got > 0; size += got > 0 ? (size_t)got : 0) {
        got = read(maps, text + size, MOST_MAPS_BYTES - size);
    }
    bool parsed = text && address_space_parse(&t->snapshot->space, text, size);
    t->error = parsed ? ESRCH : errno;
    free(text);
    if (maps >= 0) {
        close(maps);
    }
    return parsed && t->snapshot->space.file_count > 0;
}

typedef struct image {
    pid_t reader;
    uint64_t base;
} image;

static bool read_image(void *user, uint64_t offset, void *out, size_t size)
{
    const image *from = user;
    return read_memory(from->reader, from->base + offset, out, size) == (ssize_t)size;
}

static void copy_modules(taking *t)
{
    stack_snapshot *s = t->snapshot;
    for (size_t i = 0; i < s->space.file_count; i++) {
        mapped_file *file = &s->space.files[i];
        build_id_of_image(read_image, &(image){t->reader, file->base}, file->build_id);
        if (strcmp(file->path, VDSO_NAME) == 0 && !s->vdso.bytes) {
            s->vdso = copy_memory(t->reader, file->base, file->size, MOST_VDSO_BYTES);
        }
    }
    s->root = open_in_proc(t->reader, "root", O_PATH);
    s->mounts = open_in_proc(t->reader, "ns/mnt", O_RDONLY);
    s->program = open_in_proc(t->reader, "exe", O_PATH);
}

/* ---- The whole ---- */

static bool may_read(taking *t)
{
    /* Leave is checked before the address is. */
    char byte;
    bool allowed = read_memory(t->reader, 0, &byte, 1) == 1 || errno == EFAULT;
    t->error = errno;
    return allowed;
}

static void trace(void *argument)
{
    taking *t = argument;
    seize_threads(t->target, &t->held);
    for (size_t i = t->held.count; i-- > 0;) {
        t->reader = t->held.threads[i].state != THREAD_GONE ? t->held.threads[i].tid : t->reader;
    }
    if (may_read(t) && read_maps(t)) {
        copy_threads(t);
        copy_modules(t);
        t->error = may_read(t) ? 0 : t->error; /* a game that was killed meanwhile has left holes in the copy */
    }
    release_threads(&t->held);
}

stack_snapshot *stack_snapshot_take(const stack_target *target, problem *why)
{
    stack_snapshot *snapshot = snapshot_create();
    taking *t = snapshot ? calloc(1, sizeof *t) : NULL;
    int error = t ? ESRCH : ENOMEM;
    if (t && os_process_alive(target->process)) {
        t->target = target;
        t->snapshot = snapshot;
        t->reader = (pid_t)target->process.pid;
        os_thread *tracer = os_thread_start("stacks", trace, t);
        if (tracer) {
            os_thread_join(tracer);
        }
        error = tracer ? t->error : ENOMEM;
    }
    free(t);
    if (error == 0) {
        return snapshot;
    }
    stack_snapshot_free(snapshot);
    problem_set(why, "the game's threads could not be read: %s",
                error == ESRCH    ? "it had ended"
                : error == ENOMEM ? "there was no memory"
                                  : "the system does not allow it (see kernel.yama.ptrace_scope), or a sandbox");
    return NULL;
}
