/* Watches a process that is not our child, and learns how it ended. */
#include "os/macos/macos.h"
#include "os/posix/posix.h"

#include <poll.h>
#include <stdlib.h>
#include <sys/event.h>
#include <unistd.h>

struct os_watch {
    os_process process;
    int queue; /* a kqueue, readable at the exit; -1 if the process had gone */
    bool ended;
    os_end end;
};

static bool subscribe(int queue, uint32_t pid, uint32_t notes)
{
    struct kevent wish = {.ident = pid, .filter = EVFILT_PROC, .flags = EV_ADD, .fflags = notes};
    return kevent(queue, &wish, 1, NULL, 0, NULL) == 0;
}

static int open_queue(os_process process)
{
    int queue = kqueue();
    /* The status is only for one who may signal the process. The look afterwards rules out a reused pid. */
    bool subscribed = queue >= 0 && (subscribe(queue, process.pid, NOTE_EXIT | NOTE_EXITSTATUS) ||
                                     subscribe(queue, process.pid, NOTE_EXIT));
    macos_facts facts;
    bool another = process.birth && macos_read_process(process.pid, &facts) && facts.birth != process.birth;
    if (queue >= 0 && (!subscribed || another)) {
        close(queue);
        return -1;
    }
    return queue;
}

os_watch *os_watch_open(os_process process)
{
    os_watch *watch = malloc(sizeof *watch);
    if (watch) {
        *watch = (os_watch){.process = process, .queue = open_queue(process)};
    }
    return watch;
}

void os_watch_close(os_watch *watch)
{
    if (watch && watch->queue >= 0) {
        close(watch->queue);
    }
    free(watch);
}

static void look(os_watch *watch)
{
    /* The queue alone will not do: the exit of a process under a debugger is told only to its parent. */
    watch->ended = watch->ended || !os_process_alive(watch->process);
    struct kevent event;
    macos_facts facts;
    if (watch->queue >= 0 && kevent(watch->queue, NULL, 0, &event, 1, &(struct timespec){0}) == 1) {
        watch->ended = true;
        if (event.fflags & NOTE_EXITSTATUS) {
            watch->end = posix_end_of((int)event.data);
        }
    } else if (watch->ended && macos_read_process(watch->process.pid, &facts) && facts.ended &&
               facts.birth == watch->process.birth) {
        watch->end = posix_end_of(facts.wait_status);
    }
}

bool os_watch_ended(os_watch *watch, os_end *end)
{
    if (watch->end.kind == OS_END_UNKNOWN) {
        look(watch);
    }
    *end = watch->end;
    return watch->ended;
}

void os_watch_wait(os_watch *const *watches, size_t count, uint32_t timeout_ms)
{
    struct pollfd queues[OS_MAX_WATCHES];
    nfds_t used = 0;
    for (size_t i = 0; i < count && used < OS_MAX_WATCHES; i++) {
        if (watches[i] && !watches[i]->ended && watches[i]->queue >= 0) {
            queues[used++] = (struct pollfd){.fd = watches[i]->queue, .events = POLLIN};
        }
    }
    /* Some versions of macOS do not sleep in a poll of nothing. */
    if (used == 0) {
        os_sleep_ms(timeout_ms);
    } else {
        poll(queues, used, (int)timeout_ms);
    }
}

bool os_process_suspended(os_process process)
{
    macos_facts facts;
    return macos_read_process(process.pid, &facts) && facts.held;
}

bool os_window_minimised(uint32_t kind, uint64_t window)
{
    (void)kind;
    (void)window;
    return false;
}

bool os_window_answers(uint32_t kind, uint64_t window, uint32_t timeout_ms)
{
    (void)kind;
    (void)window;
    (void)timeout_ms;
    return false;
}

const char *posix_keep_across_exec(const os_shared *shared)
{
    return macos_keepers_name(shared);
}

/* The recorder inherits no descriptor here. */
void posix_withhold_descriptors(posix_spawn_file_actions_t *actions)
{
    (void)actions;
}
