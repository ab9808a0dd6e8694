/* Copies a stack and /proc/self/maps into the channel, by plain system calls. */
#include "fault/linux/copy.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { SMALLEST_PAGE = 4096, RED_ZONE_BYTES = 128, WIDEST_GUARD = 1 << 20 };

/* A requeue of nobody only compares the word. Sandboxes that forbid process_vm_readv all allow futex. */
static bool page_is_readable(uintptr_t address)
{
    int error = errno;
    uint32_t other = 0;
    bool readable = syscall(SYS_futex, address & -(uintptr_t)4, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0, &other, 0) >= 0 ||
                    errno == EAGAIN;
    errno = error;
    return readable;
}

static size_t readable_bytes(uintptr_t address, size_t most)
{
    size_t size = 0;
    while (size < most && page_is_readable(address + size)) {
        size += SMALLEST_PAGE - (address + size) % SMALLEST_PAGE;
    }
    return size < most ? size : most;
}

bool copy_is_readable(uintptr_t address, size_t size)
{
    return readable_bytes(address, size) == size;
}

void copy_unwatched(void *to, uintptr_t from, size_t size)
{
    typedef uint8_t block __attribute__((vector_size(16), aligned(1), may_alias));
    size_t done = 0;
    for (; done + sizeof(block) <= size; done += sizeof(block)) {
        *(volatile block *)((uint8_t *)to + done) = *(const block *)(from + done);
    }
    for (; done < size; done++) {
        ((volatile uint8_t *)to)[done] = *(const uint8_t *)(from + done);
    }
}

/* After an overflow the stack pointer is in the guard, or beyond it. */
static void copy_stack(uintptr_t sp, uint8_t *room, fault_copy *copy)
{
    uintptr_t start = sp - RED_ZONE_BYTES;
    while (!page_is_readable(start) && start - (sp - RED_ZONE_BYTES) < WIDEST_GUARD) {
        start += SMALLEST_PAGE - start % SMALLEST_PAGE;
    }
    copy->stack_address = start;
    copy->stack_size = (uint32_t)readable_bytes(start, FAULT_STACK_BYTES);
    copy_unwatched(room, start, copy->stack_size);
}

/* Only files and code matter, and a large game has thousands of other lines. */
static bool is_worth_keeping(const char *line, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (line[i] == '/' || line[i] == 'x') {
            return true;
        }
    }
    return false;
}

static uint32_t copy_maps(char *room)
{
    long maps = syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/maps", O_RDONLY | O_CLOEXEC);
    size_t kept = 0; /* whole lines */
    size_t end = 0;  /* with the start of the next */
    for (long got; maps >= 0 && (got = syscall(SYS_read, maps, room + end, FAULT_MODULES_BYTES - end)) > 0;) {
        const char *unread = room + end + got;
        for (const char *next = room + end; next < unread; next++) {
            room[end++] = *next;
            if (*next == '\n') {
                kept = end = is_worth_keeping(room + kept, end - kept) ? end : kept;
            }
        }
    }
    if (maps >= 0) {
        syscall(SYS_close, maps);
    }
    return (uint32_t)kept;
}

bool copy_is_worthwhile(uint64_t pc, uint64_t sp, int64_t now_ns)
{
    static _Atomic uint32_t known_sites[256];
    static _Atomic int64_t paid_until_ns;
    const int64_t price_ns = 25 * NS_PER_MS;
    const int64_t credit_ns = 8 * price_ns;
    uint32_t site = (uint32_t)((pc ^ sp << 20) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    _Atomic uint32_t *known = &known_sites[site % COUNT_OF(known_sites)];
    int64_t paid_ns = paid_until_ns;
    if (*known == site || paid_ns > now_ns + credit_ns) {
        return false;
    }
    *known = site;
    paid_until_ns = (paid_ns > now_ns ? paid_ns : now_ns) + price_ns;
    return true;
}

void copy_keep(channel *c, fault_ticket ticket, os_process process, uintptr_t sp)
{
    uint8_t *stack;
    char *modules;
    if (!channel_fault_room(c, ticket, &stack, &modules)) {
        return;
    }
    int error = errno;
    fault_copy copy = {0};
    syscall(SYS_prctl, PR_GET_NAME, copy.thread_name, 0, 0, 0);
    if (sp) {
        copy_stack(sp, stack, &copy);
    }
    channel_keep_fault_copy(c, ticket, &copy, process, copy_maps(modules));
    errno = error;
}

bool copy_still_stands(const channel *c, fault_ticket ticket, uintptr_t pc, uintptr_t sp)
{
    enum { COMPARED_BYTES = 512, SEARCHED_BYTES = 4096 };
    uint8_t *stack;
    char *modules;
    if (!channel_fault_room(c, ticket, &stack, &modules) ||
        !copy_is_readable(sp - SEARCHED_BYTES, SEARCHED_BYTES + COMPARED_BYTES)) {
        return false;
    }
    for (size_t i = 0; i < COMPARED_BYTES; i++) {
        if (stack[RED_ZONE_BYTES + i] != ((const volatile uint8_t *)sp)[i]) {
            return false;
        }
    }
    const volatile uintptr_t *words = (const volatile uintptr_t *)(sp & -sizeof(uintptr_t));
    for (size_t i = 1; i < SEARCHED_BYTES / sizeof *words; i++) {
        if (*(words - i) == pc) {
            return true;
        }
    }
    return false;
}
