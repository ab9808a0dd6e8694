/* A program that dies or hangs in the way that its argument names. The tests compile it in several ways. */
#include "victim.h"

#include "stacks/linux/context.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

/* The statement after a call keeps it from becoming a jump, which would leave no frame. */
#define FRAME __attribute__((noinline))
static volatile int sink;
static int *volatile bad_pointer = (int *)0x28;
static void (*volatile no_function)(void);

/* ---- Telling the tool ---- */

static void tell_tool(victim_message *message)
{
    enum { PAGE = 4096, MOST_BYTES = 64 * 1024 };
    uintptr_t start = (uintptr_t)message->fault.registers.sp;
    uintptr_t end = start;
    int probe[2];
    sink = pipe(probe);
    for (char byte; start && end - start < MOST_BYTES; end = (end | (PAGE - 1)) + 1) {
        if (write(probe[1], (void *)end, 1) != 1 || read(probe[0], &byte, 1) != 1) {
            if (end != start) {
                break;
            }
            start = (end | (PAGE - 1)) + 1;
        }
    }
    message->stack_address = start;
    message->stack_size = end - start;
    sink = (int)write(VICTIM_SOCKET, message, sizeof *message);
    sink = (int)write(VICTIM_SOCKET, (void *)start, end - start);
    char text[PAGE];
    int maps = open("/proc/self/maps", O_RDONLY);
    for (ssize_t size; (size = read(maps, text, sizeof text)) > 0;) {
        sink = (int)write(VICTIM_SOCKET, text, (size_t)size);
    }
    shutdown(VICTIM_SOCKET, SHUT_WR);
}

static void wait_for_tool(void)
{
    char byte;
    sink = (int)read(VICTIM_SOCKET, &byte, 1);
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    victim_message message;
    stack_fault_from_signal(&message.fault, (uint64_t)gettid(), info, context);
    tell_tool(&message);
    wait_for_tool();
    raise(number);
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *), int flags)
{
    sigaction(number, &(struct sigaction){.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_ONSTACK | flags},
              NULL);
}

static void give_signal_stack(void)
{
    enum { SIZE = 128 * 1024 };
    sigaltstack(&(stack_t){.ss_sp = malloc(SIZE), .ss_size = SIZE}, NULL);
}

/* Returns once the thread sleeps in the kernel, or has ended. */
static void await_sleep(atomic_int *thread)
{
    for (char text[256] = ""; !strstr(text, ") S ") && !strstr(text, ") Z "); usleep(200)) {
        snprintf(text, sizeof text, "/proc/self/task/%d/stat", (int)*thread);
        int file = open(text, O_RDONLY);
        memset(text, 0, sizeof text);
        sink = (int)read(file, text, sizeof text - 1);
        close(file);
    }
}

static pthread_t start(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 256 * 1024);
    pthread_create(&thread, &small, run, argument);
    return thread;
}

/* ---- Deaths ---- */

static inline __attribute__((always_inline)) void set_health(int *health)
{
    sink++;                      /* gdb leaves out an inlined function that is at its first instruction */
    *(volatile int *)health = 1; /* the line that crashes */
}

FRAME static void parse_entity(void)
{
    set_health(bad_pointer);
    sink++;
}

FRAME static void load_level(void)
{
    parse_entity();
    sink++;
}

FRAME static void walk_children(void);

FRAME static void walk_node(void)
{
    volatile char room[200];
    room[0] = (char)sink;
    if (sink >= 0) {
        walk_children();
    }
    sink += room[0];
}

FRAME static void walk_children(void)
{
    walk_node();
    sink++;
}

FRAME static void overflow_from_anywhere(void)
{
    volatile char *skew = __builtin_alloca((size_t)getpid() % 64 * 16 + 16);
    skew[0] = 0;
    sink = 0;
    walk_node();
    sink += skew[0];
}

FRAME static void call_null(void)
{
    no_function();
    sink++;
}

FRAME static void check_invariant(void)
{
    assert(sink == -1);
}

FRAME static void free_twice(void)
{
    void *volatile block = malloc(32);
    free(block);
    free(block); /* NOLINT(clang-analyzer-unix.Malloc) */
    sink++;
}

FRAME static void measure_name(void)
{
    sink = (int)strlen((const char *)bad_pointer);
}

FRAME static void read_clock(void)
{
    clock_gettime(CLOCK_MONOTONIC_COARSE, (struct timespec *)bad_pointer);
    sink++;
}

FRAME static void give_up(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    abort();
}

FRAME static void abort_in_handler(void)
{
    handle(SIGSEGV, give_up, 0);
    load_level();
    sink++;
}

FRAME static void smash_stack(void)
{
    memset(__builtin_frame_address(0), 0x41, 128);
    parse_entity();
    sink++;
}

static void *run_on_thread(void *function)
{
    pthread_setname_np(pthread_self(), "loader");
    give_signal_stack();
    atomic_int first = getpid();
    await_sleep(&first);
    (*(void (**)(void))function)();
    sink++;
    return NULL;
}

/* ---- Hangs ---- */

static pthread_mutex_t never_free = PTHREAD_MUTEX_INITIALIZER;
static atomic_int signals_taken, waits_interrupted;

FRAME static void *wait_for_lock(void *id)
{
    *(atomic_int *)id = gettid();
    pthread_mutex_lock(&never_free);
    sink++;
    return NULL;
}

FRAME static void *wait_for_events(void *id)
{
    int events = epoll_create1(0);
    *(atomic_int *)id = gettid();
    while (epoll_wait(events, &(struct epoll_event){0}, 1, -1) < 0) {
        waits_interrupted++;
    }
    return NULL;
}

/* The last of `count` threads presents. It exits with 0 if nothing disturbed it. */
FRAME static int hang(int count)
{
    static atomic_int ids[1000];
    pthread_mutex_lock(&never_free);
    for (int i = 0; i < count; i++) {
        start(i == 0 ? wait_for_events : wait_for_lock, &ids[i]);
        await_sleep(&ids[i]);
    }
    tell_tool(&(victim_message){.fault.thread = (uint64_t)ids[count - 1]});
    wait_for_tool();
    await_sleep(&ids[0]);
    return waits_interrupted;
}

static void count_signal(int number, siginfo_t *info, void *context)
{
    (void)number, (void)info, (void)context;
    signals_taken++;
}

/* Exits with 0 if it took every signal that it sent itself while the tool was at work. */
static int signal_storm(void)
{
    handle(SIGUSR1, count_signal, 0);
    tell_tool(&(victim_message){.fault.thread = (uint64_t)gettid()});
    int sent = 0;
    for (char byte; recv(VICTIM_SOCKET, &byte, 1, MSG_DONTWAIT) < 0 && errno == EAGAIN; sent++) {
        raise(SIGUSR1);
    }
    return sent != signals_taken;
}

int main(int count, char **arguments)
{
    static struct {
        const char *name;
        void (*die)(void);
    } deaths[] = {{"segv", load_level},        {"overflow", overflow_from_anywhere}, {"null-call", call_null},
                  {"assert", check_invariant}, {"double-free", free_twice},          {"strlen", measure_name},
                  {"vdso", read_clock},        {"handler", abort_in_handler},        {"smash", smash_stack}};
    const char *how = count > 1 ? arguments[1] : "";
    const char *then = count > 2 ? arguments[2] : "";
    give_signal_stack();
    handle(SIGSEGV, on_fault, SA_RESETHAND);
    handle(SIGABRT, on_fault, SA_RESETHAND);
    if (strcmp(then, "unlink") == 0) {
        unlink(arguments[0]);
    }
    for (size_t i = 0; i < sizeof deaths / sizeof *deaths; i++) {
        if (strcmp(how, deaths[i].name) == 0 && strcmp(then, "thread") == 0) {
            pthread_join(start(run_on_thread, &deaths[i].die), NULL);
        } else if (strcmp(how, deaths[i].name) == 0 && strcmp(then, "orphan") == 0) {
            start(run_on_thread, &deaths[i].die);
            pthread_exit(NULL);
        } else if (strcmp(how, deaths[i].name) == 0) {
            deaths[i].die();
        }
    }
    if (die_in_cxx) {
        die_in_cxx(how);
    }
    sink = strcmp(how, "hang") == 0 ? hang(atoi(then)) : strcmp(how, "signals") == 0 ? signal_storm() : 2;
    return sink;
}
