/* Makes, knows and frees our alternate signal stacks. */
#include "fault/linux/signal_stack.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Only pages that are used cost memory. It is large because the game's SA_ONSTACK handlers of other signals will
 * run on it. We know it by its odd size, since a stack of the game's may not be readable at either end. */
enum { GUARD_BYTES = 64 << 10, MAPPED_BYTES = 320 << 10, STACK_BYTES = MAPPED_BYTES - GUARD_BYTES - 208 };

static pthread_key_t key;
static _Atomic bool has_key;

/* Not through the C library, where the hook would hide our own stack from us. */
static bool kernel_stack(const stack_t *stack, stack_t *old)
{
    return syscall(SYS_sigaltstack, stack, old) == 0;
}

static bool use(char *mapping)
{
    return kernel_stack(&(stack_t){.ss_sp = mapping + GUARD_BYTES, .ss_size = STACK_BYTES}, NULL);
}

static void at_thread_end(void *mapping)
{
    stack_t now;
    if (kernel_stack(NULL, &now) &&
        (now.ss_sp != (char *)mapping + GUARD_BYTES || kernel_stack(&(stack_t){.ss_flags = SS_DISABLE}, NULL))) {
        munmap(mapping, MAPPED_BYTES);
    }
}

static void make_key(void)
{
    has_key = pthread_key_create(&key, at_thread_end) == 0;
}

/* The static library can be part of a plug-in, whose code must not be called once it is unloaded. */
__attribute__((destructor)) static void at_unload(void)
{
    if (atomic_exchange(&has_key, false)) {
        pthread_key_delete(key);
    }
}

static char *make_mapping(void)
{
    char *mapping = mmap(NULL, MAPPED_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED) {
        return NULL;
    }
    if (mprotect(mapping + GUARD_BYTES, MAPPED_BYTES - GUARD_BYTES, PROT_READ | PROT_WRITE) != 0 ||
        pthread_setspecific(key, mapping) != 0) {
        munmap(mapping, MAPPED_BYTES);
        return NULL;
    }
    return mapping;
}

bool signal_stack_give(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    stack_t now;
    if (pthread_once(&once, make_key) != 0 || !has_key || !kernel_stack(NULL, &now)) {
        return false;
    }
    if (!(now.ss_flags & SS_DISABLE)) {
        return true;
    }
    char *mapping = pthread_getspecific(key);
    mapping = mapping ? mapping : make_mapping();
    return mapping && use(mapping);
}

bool signal_stack_is_ours(const stack_t *stack)
{
    return stack->ss_size == STACK_BYTES;
}

bool signal_stack_is_in_use(void)
{
    stack_t now;
    return kernel_stack(NULL, &now) && now.ss_flags & SS_ONSTACK;
}

void signal_stack_put_back(void)
{
    char *mapping = has_key ? pthread_getspecific(key) : NULL;
    if (mapping) {
        use(mapping);
    }
}
