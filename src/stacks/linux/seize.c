/* Stops the threads of another process for a moment, with no signal that it could see. */
#include "stacks/linux/seize.h"

#include "os/files.h"
#include "os/linux/proc.h"

#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <time.h>

/* A thread that waits for a disk or a GPU may not stop at all. A thread may start another until it has stopped. */
enum { PATIENCE_MS = 200, MOST_LISTINGS = 3 };

/* ---- Listing ---- */

typedef struct listing {
    const stack_target *target;
    seizure *found;
} listing;

static bool read_status(uint32_t pid, seized_thread *thread)
{
    char name[48];
    char status[4096];
    text_format(name, sizeof name, "task/%d/status", (int)thread->tid);
    if (!proc_read_of(pid, name, status, sizeof status) || strstr(status, "\nState:\tZ")) {
        return false;
    }
    const char *own_name = status + strcspn(status, "\t");
    own_name += *own_name != '\0';
    text_copy_utf8(thread->name, sizeof thread->name, own_name, strcspn(own_name, "\n"));
    /* Its id in each pid namespace, the innermost last. */
    char *ids = strstr(status, "\nNSpid:");
    thread->id = (uint64_t)thread->tid;
    for (ids = ids ? ids + strlen("\nNSpid:") : NULL; ids && *ids == '\t';) {
        thread->id = strtoull(ids + 1, &ids, 10);
    }
    return true;
}

static bool is_wanted(const stack_target *target, uint64_t id)
{
    return id == target->presenting_thread || (target->fault && id == target->fault->thread);
}

static bool list_one(void *user, const char *name)
{
    const listing *l = user;
    seizure *found = l->found;
    seized_thread thread = {.tid = (pid_t)strtol(name, NULL, 10)};
    for (size_t i = 0; i < found->count; i++) {
        if (found->threads[i].tid == thread.tid) {
            return true;
        }
    }
    if (!read_status(l->target->process.pid, &thread)) {
        return true;
    }
    /* The last two places are kept for the crashed thread and the presenting one. */
    if (found->count < STACKS_MAX_THREADS - (is_wanted(l->target, thread.id) ? 0 : 2)) {
        found->threads[found->count++] = thread;
    } else {
        found->has_more = true;
    }
    return true;
}

/* ---- Registers ---- */

static void read_registers(pid_t tid, stack_registers *out)
{
    /* The kernel gives the set of the thread's own kind, which its size tells. */
    enum { I386_WORDS = 17, X86_64_WORDS = 27, AARCH64_WORDS = 34 };
    static const uint8_t i386_order[] = {6, 1, 2, 0, 15, 5, 3, 4};
    static const uint8_t x86_64_order[] = {10, 12, 11, 5, 13, 14, 4, 19, 9, 8, 7, 6, 3, 2, 1, 0};
    union {
        uint32_t narrow[I386_WORDS];
        uint64_t wide[AARCH64_WORDS + 1];
    } set = {.wide = {0}};
    struct iovec place = {&set, sizeof set};
    if (ptrace(PTRACE_GETREGSET, tid, (void *)NT_PRSTATUS, &place) != 0) {
        return;
    }
    if (place.iov_len == sizeof set.narrow) {
        *out = (stack_registers){.machine = STACK_MACHINE_I386, .pc = set.narrow[12], .sp = set.narrow[15]};
        for (size_t i = 0; i < COUNT_OF(i386_order); i++) {
            out->general[i] = set.narrow[i386_order[i]];
        }
    } else if (place.iov_len == X86_64_WORDS * sizeof(uint64_t)) {
        *out = (stack_registers){.machine = STACK_MACHINE_X86_64, .pc = set.wide[16], .sp = set.wide[19]};
        for (size_t i = 0; i < COUNT_OF(x86_64_order); i++) {
            out->general[i] = set.wide[x86_64_order[i]];
        }
    } else if (place.iov_len == AARCH64_WORDS * sizeof(uint64_t)) {
        *out = (stack_registers){.machine = STACK_MACHINE_AARCH64, .pc = set.wide[32], .sp = set.wide[31]};
        memcpy(out->general, set.wide, sizeof out->general);
    }
}

/* The kernel restarts most calls that a stop interrupts, but lets these fail with EINTR, which a game with no
 * handlers never expects. They have done nothing yet, so they are marked to restart too, with their whole timeout.
 */
static void restart_wait(const seized_thread *thread)
{
#ifdef __x86_64__
    enum { RESTART_UNLESS_HANDLED = 514, EPOLL_PWAIT2 = 441 };
    static const long waits[] = {SYS_epoll_wait, SYS_epoll_pwait, EPOLL_PWAIT2, SYS_rt_sigtimedwait, SYS_semop,
                                 SYS_semtimedop, SYS_recvfrom,    SYS_recvmsg,  SYS_accept,          SYS_accept4};
    if (thread->registers.machine != STACK_MACHINE_X86_64 || (int64_t)thread->registers.general[0] != -EINTR) {
        return;
    }
    long call = ptrace(PTRACE_PEEKUSER, thread->tid, (void *)offsetof(struct user_regs_struct, orig_rax), NULL);
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        if (call == waits[i]) {
            ptrace(PTRACE_POKEUSER, thread->tid, (void *)offsetof(struct user_regs_struct, rax),
                   (void *)(intptr_t)-RESTART_UNLESS_HANDLED);
        }
    }
#else
    (void)thread;
#endif
}

/* ---- Stopping ---- */

static void ask_to_stop(seized_thread *thread)
{
    if (ptrace(PTRACE_SEIZE, thread->tid, NULL, NULL) != 0) {
        thread->state = errno == ESRCH ? THREAD_GONE : THREAD_REFUSED;
        return;
    }
    ptrace(PTRACE_INTERRUPT, thread->tid, NULL, NULL);
    thread->state = THREAD_ASKED;
}

/* It never asks for an exit: that would take the game's status from its parent. */
static void look_for_stop(seized_thread *thread)
{
    siginfo_t stop = {0};
    if (waitid(P_PID, (id_t)thread->tid, &stop, WSTOPPED | WNOHANG | WNOWAIT | __WALL) != 0) {
        thread->state = THREAD_GONE;
    } else if (stop.si_pid != 0) {
        thread->state = THREAD_STOPPED;
        thread->signal = stop.si_status >> 8 == PTRACE_EVENT_STOP ? 0 : stop.si_status;
        read_registers(thread->tid, &thread->registers);
        restart_wait(thread);
    }
}

static void await_stops(seizure *s, int64_t deadline_ns)
{
    for (;;) {
        bool waiting = false;
        for (size_t i = 0; i < s->count; i++) {
            if (s->threads[i].state == THREAD_ASKED) {
                look_for_stop(&s->threads[i]);
                waiting = waiting || s->threads[i].state == THREAD_ASKED;
            }
        }
        if (!waiting || os_now_ns() >= deadline_ns) {
            return;
        }
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    }
}

void seize_threads(const stack_target *target, seizure *out)
{
    char folder[32];
    text_format(folder, sizeof folder, "/proc/%u/task", target->process.pid);
    int64_t deadline_ns = 0;
    for (int round = 0; round < MOST_LISTINGS && (round == 0 || !out->has_more); round++) {
        size_t known = out->count;
        os_list_directory(folder, list_one, &(listing){target, out});
        if (out->count == known) {
            break;
        }
        for (size_t i = known; i < out->count; i++) {
            ask_to_stop(&out->threads[i]);
        }
        deadline_ns = round == 0 ? os_now_ns() + PATIENCE_MS * NS_PER_MS : deadline_ns;
        await_stops(out, deadline_ns);
    }
}

void release_threads(const seizure *held)
{
    for (size_t i = 0; i < held->count; i++) {
        if (held->threads[i].state == THREAD_STOPPED) {
            ptrace(PTRACE_DETACH, held->threads[i].tid, NULL, (void *)(intptr_t)held->threads[i].signal);
        }
    }
}
