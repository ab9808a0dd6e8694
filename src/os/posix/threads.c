/* Threads and monitors on pthreads. */
#include "os/os.h"
#include "os/text.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>

struct os_thread {
    pthread_t handle;
    void (*run)(void *argument);
    void *argument;
    char name[16];
};

static void *enter_thread(void *argument)
{
    os_thread *thread = argument;
#ifdef __APPLE__
    pthread_setname_np(thread->name);
#else
    pthread_setname_np(pthread_self(), thread->name);
#endif
    thread->run(thread->argument);
    return NULL;
}

os_thread *os_thread_start(const char *name, void (*run)(void *argument), void *argument)
{
    os_thread *thread = malloc(sizeof *thread);
    if (!thread) {
        return NULL;
    }
    *thread = (os_thread){.run = run, .argument = argument};
    text_copy(thread->name, sizeof thread->name, name);

    /* A blocked fault kills the process without running its handler, so those stay open. */
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigset_t callers;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        sigdelset(&blocked, faults[i]);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, &callers);
    int error = pthread_create(&thread->handle, NULL, enter_thread, thread);
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    if (error) {
        free(thread);
        errno = error;
        return NULL;
    }
    return thread;
}

/* Mono takes three free real-time signals, and Boehm's collector, which Unity has, SIGPWR and SIGXCPU. On macOS
 * they use no signal. */
void os_thread_admit_collectors(void)
{
#ifdef __linux__
    sigset_t admitted;
    sigemptyset(&admitted);
    for (int number = 1; number <= SIGRTMAX; number++) {
        struct sigaction action;
        if ((number >= SIGRTMIN || number == SIGPWR || number == SIGXCPU) &&
            sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL &&
            action.sa_handler != SIG_IGN) {
            sigaddset(&admitted, number);
        }
    }
    pthread_sigmask(SIG_UNBLOCK, &admitted, NULL);
#endif
}

void os_thread_join(os_thread *thread)
{
    if (thread) {
        pthread_join(thread->handle, NULL);
        free(thread);
    }
}

void os_thread_yield(void)
{
    sched_yield();
}

uintptr_t os_thread_id(void)
{
    return (uintptr_t)pthread_self();
}

struct os_monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
};

os_monitor *os_monitor_create(void)
{
    os_monitor *monitor = malloc(sizeof *monitor);
    if (!monitor) {
        return NULL;
    }
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#ifndef __APPLE__
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    pthread_mutex_init(&monitor->mutex, NULL);
    pthread_cond_init(&monitor->condition, &attributes);
    pthread_condattr_destroy(&attributes);
    return monitor;
}

void os_monitor_destroy(os_monitor *monitor)
{
    if (monitor) {
        pthread_cond_destroy(&monitor->condition);
        pthread_mutex_destroy(&monitor->mutex);
        free(monitor);
    }
}

void os_monitor_enter(os_monitor *monitor)
{
    pthread_mutex_lock(&monitor->mutex);
}

void os_monitor_leave(os_monitor *monitor)
{
    pthread_mutex_unlock(&monitor->mutex);
}

static struct timespec to_timespec(int64_t ns)
{
    return (struct timespec){.tv_sec = ns / NS_PER_SECOND, .tv_nsec = ns % NS_PER_SECOND};
}

void os_monitor_wait(os_monitor *monitor, uint32_t timeout_ms)
{
#ifdef __APPLE__
    struct timespec timeout = to_timespec(timeout_ms * NS_PER_MS);
    pthread_cond_timedwait_relative_np(&monitor->condition, &monitor->mutex, &timeout);
#else
    struct timespec deadline = to_timespec(os_now_ns() + timeout_ms * NS_PER_MS);
    pthread_cond_timedwait(&monitor->condition, &monitor->mutex, &deadline);
#endif
}

void os_monitor_wake_all(os_monitor *monitor)
{
    pthread_cond_broadcast(&monitor->condition);
}
