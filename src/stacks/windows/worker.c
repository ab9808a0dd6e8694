/* Both ends of a worker: starting and awaiting it, and its main. */
#include "stacks/windows/worker.h"

#include "crashcam.h"
#include "stacks/worker.h"

#include <string.h>

typedef struct worker_header {
    char version[48]; /* the command's file can have been replaced while we ran */
    uint32_t task;
    _Atomic uint32_t done;
    _Atomic int64_t began_ns;
} worker_header;

static const struct {
    void (*run)(const dbghelp *d, void *memory);
    /* One that stops the game's threads must live to let them go. */
    bool may_be_killed;
} tasks[] = {[WORKER_READS_FRAMES] = {frames_work, true}, [WORKER_WRITES_MINIDUMP] = {minidump_work, false}};

bool worker_open(worker *w, worker_task task, size_t size)
{
    os_shared *shared = os_shared_create(sizeof(worker_header) + size);
    *w = (worker){shared, shared ? (worker_header *)os_shared_memory(shared) + 1 : NULL, .task = task};
    return shared != NULL;
}

void worker_close(worker *w)
{
    os_shared_close(w->mapping);
    *w = (worker){0};
}

/* Closing it, or our death, ends the process. */
static HANDLE leash(HANDLE process)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(job, process);
    return job;
}

static bool ends_in_a_moment(const worker *w, HANDLE process)
{
    if (w->show_life) {
        w->show_life(w->user);
    }
    return WaitForSingleObject(process, 2) != WAIT_TIMEOUT;
}

static worker_end await(const worker *w, HANDLE process, int64_t asked_ns, int64_t *deadline_ns)
{
    const worker_header *header = os_shared_memory(w->mapping);
    bool has_ended = false;
    while (!header->began_ns && !has_ended && os_now_ns() - asked_ns < WORKER_START_PATIENCE_MS * NS_PER_MS) {
        has_ended = ends_in_a_moment(w, process);
    }
    if (!header->began_ns) {
        return WORKER_UNSTARTED;
    }
    *deadline_ns += os_now_ns() - asked_ns;
    while (!header->done && !has_ended && os_now_ns() < *deadline_ns) {
        has_ended = ends_in_a_moment(w, process);
    }
    return header->done ? WORKER_DONE : has_ended ? WORKER_DIED : WORKER_LATE;
}

worker_end worker_run(worker *w, int64_t *deadline_ns)
{
    worker_header *header = os_shared_memory(w->mapping);
    *header = (worker_header){.version = CRASHCAM_VERSION, .task = w->task};
    int64_t asked_ns = os_now_ns();
    char program[OS_PATH_SIZE];
    win_detached plan = {0};
    const char *arguments[] = {program, STACK_WORKER_COMMAND, os_shared_name(w->mapping), NULL};
    HANDLE process = os_program_path(program, sizeof program) && win_detached_prepare(&plan, arguments)
                         ? win_detached_start(&plan)
                         : NULL;
    win_detached_free(&plan);
    if (!process) {
        return WORKER_UNSTARTED;
    }
    HANDLE job = tasks[w->task].may_be_killed ? leash(process) : NULL;
    worker_end end = await(w, process, asked_ns, deadline_ns);
    win_close(job);
    win_close(process);
    return end;
}

static void leave_quietly(void)
{
}

int stack_worker_main(int count, char **arguments)
{
    os_become_background();
    os_on_fault(leave_quietly);
    os_shared *shared = count == 1 ? os_shared_open(arguments[0]) : NULL;
    worker_header *header = shared ? os_shared_memory(shared) : NULL;
    dbghelp d;
    if (!header || strncmp(header->version, CRASHCAM_VERSION, sizeof header->version) != 0 ||
        header->task >= COUNT_OF(tasks) || !dbghelp_open(&d)) {
        return 2;
    }
    header->began_ns = os_now_ns();
    tasks[header->task].run(&d, header + 1);
    header->done = true;
    return 0;
}
