/* A child process for work on files that may be huge, slow or damaged. It is a fork with no exec, which starts in
 * a millisecond and has the dump already. */
#include "stacks/linux/worker.h"

#include "os/linux/proc.h"
#include "os/text.h"

#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct worker_log {
    _Atomic uint64_t count, done;
    uint8_t records[];
};

static size_t log_bytes(const worker *w)
{
    return sizeof(worker_log) + w->record_size * w->capacity;
}

static void leave_quietly(int number)
{
    _exit(128 + number);
}

/* The recorder's handlers would start a new recorder, its locks would outlast it, and a core dump would be taken
 * for the game's. */
static void leave_the_recorder(const int kept[2])
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        signal(faults[i], leave_quietly);
        sigdelset(&blocked, faults[i]);
    }
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "crashcam-stacks");
    int highest = kept[0] > kept[1] ? kept[0] : kept[1];
    for (int descriptor = 0; descriptor < highest; descriptor++) {
        if (descriptor != kept[0] && descriptor != kept[1]) {
            close(descriptor);
        }
    }
    proc_close_from(highest + 1);
}

/* A killed child can stay in a read from a dead disk, so nobody waits for one: a later call collects it. */
static void collect(pid_t killed)
{
    static _Atomic pid_t uncollected[64];
    for (size_t i = 0; i < COUNT_OF(uncollected); i++) {
        pid_t older = atomic_exchange(&uncollected[i], killed);
        killed = older && waitpid(older, NULL, WNOHANG) == 0 ? older : 0;
    }
}

void worker_start(worker *w, const worker_task *task)
{
    collect(0);
    *w = (worker){.record_size = task->record_size, .capacity = task->capacity};
    void *log =
        mmap(NULL, log_bytes(w), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (log == MAP_FAILED) {
        return;
    }
    w->log = log;
    w->pid = fork();
    if (w->pid == 0) {
        leave_the_recorder(task->kept);
        task->run(w, task->argument);
        w->log->done = true;
        _exit(0);
    }
    w->end = w->pid > 0 ? WORKER_RUNNING : WORKER_UNSTARTED;
}

void worker_add(const worker *self, const void *record)
{
    size_t count = (size_t)self->log->count;
    if (count < self->capacity) {
        memcpy(worker_record(self, count), record, self->record_size);
        self->log->count = count + 1;
    }
}

bool worker_has_ended(worker *w, int64_t deadline_ns)
{
    if (w->end != WORKER_RUNNING) {
        return true;
    }
    if (waitpid(w->pid, NULL, WNOHANG) != 0) {
        w->end = w->log->done ? WORKER_DONE : WORKER_DIED;
    } else if (os_now_ns() >= deadline_ns) {
        kill(w->pid, SIGKILL);
        collect(w->pid);
        w->end = w->log->done ? WORKER_DONE : WORKER_LATE;
    }
    return w->end != WORKER_RUNNING;
}

size_t worker_count(const worker *w)
{
    uint64_t count = w->log ? w->log->count : 0;
    return count < w->capacity ? (size_t)count : w->capacity;
}

void *worker_record(const worker *w, size_t index)
{
    return w->log->records + index * w->record_size;
}

void worker_free(worker *w)
{
    if (w->log) {
        munmap(w->log, log_bytes(w));
    }
    *w = (worker){0};
}
